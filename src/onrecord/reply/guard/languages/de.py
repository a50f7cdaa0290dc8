"""German."""

from onrecord.reply.guard.languages import Speech

SPEECH = Speech(
    code="de",
    roles={
        "speaker": "ich, wir",
        "you": "sie, du",
        "have": "habe, hab, hat, haben, hast, hatte, hatten",
        "be": "ist, sind, bin, bist, sein, bleibt",
        "have passive": "wurde, wurden, worden",
        "passive past": "war, waren",
        "will": "werde, wirst",
        "will be": "wird, werden",
        "expect": "sollte, sollten, solltest",
        "can": "kann, können, kannst, möglich, lässt, lassen, ließ, darf, dürfen",
        "can managed": "konnte, konnten",
        "modal": "zu {erhalten|bekommen}, würde, würden, wäre, wären, könnte, könnten, hätte, soll, "
        "sollen, muss, müssen, musst, "
        "möchte, möchten, möchtest, will, wollen, willst",
        "not": "nicht, nie",
        "not can": "unmöglich",
        "not none": "kein{|e|en|er|em}, nichts, weder",
        "none": "ohne",
        "aside": "auch, noch, dann, also, nur, erfolgreich, soeben, gern, gerne, sich, mich, mir, uns, hiermit, nun",
        "aside yours": "ihnen, dir, dich",
        "aside now": "jetzt, sofort, gleich, gerade, umgehend",
        "aside earlier": "bereits, schon, zuvor, vorhin, gestern, ursprünglich",
        "again": "erneut, nochmal, nochmals, noch einmal, ein zweites mal, zweimal, weiter",
        "two every": "beide{|n}",
        "every pointer": "alle, alles",
        "pointer": "der, die, den, dem, des, diese{|r|s|n|m}",
        "pointer it": "das, es, darum",
        "pointer yours": "ihr{|e|en|em|er|es}, dein{|e|en|em|er|es}",
        "article": "ein{|e|en|em|er}, mein{|e}, unser{|e|er|em}",
        "link": "von, vom, zu, zum, zur, für, auf, in, im, an, am, mit, bei, über, aus, bis, innerhalb, per, als, um",
        "and": "und, oder",
        "joint": "aber, doch, jedoch, sondern, obwohl, während, daher, deshalb",
        "joint that": "dass",
        "joint because": "weil, denn, da",
        "if": "wenn, falls, ob, sofern, damit, was {bereits|schon}",
        "when": "sobald, bis {sie|es|er|ich|wir|du}, nachdem, bevor, solange, nach {ihrer|deiner|der} bestätigung",
        "hearsay": "sie {sagten|sagen|schreiben}, ich verstehe, laut ihnen, ich hoffe, ihnen zufolge",
        "rule": "in der regel, normalerweise, üblicherweise, in diesem fall, andernfalls, sonst",
        "request": "bitte, sagen sie {mir|}, sag {mir|}, geben sie {mir|} bescheid, bestätigen sie",
        "question": "was, wie, wer, welche{|r|s|n}, warum",
        "go_ahead": "bestätigen, bestätigung, fortfahren, einverstanden, in ordnung, passt das",
        "yes": "ja, klar, genau, mach das, machen sie das, einverstanden",
        "failed": "fehlgeschlagen, gescheitert, schiefgegangen, schiefgelaufen, nicht möglich, geht {leider|} nicht",
        "regret": "leider, leid, entschuldigung, höchstens, maximal, nur, zu {viel|viele|hoch|spät|lang}, "
        "übersteigt, abgelehnt, ein {fehler|problem}, abgelaufen",
        "waits": "danach, später, anschließend, wartet, ausstehend, zurückgestellt, brauche, zuerst, zunächst",
        "unsure": "weiß {ich|} {leider|} {noch|} nicht, {noch|} nicht {sagen|bestätigen|sicher|klar|bekannt}, unklar, "
        "unbekannt, ungewiss, {noch|} {keine bestätigung|kein ergebnis}, warte {noch|} auf {die|eine} bestätigung",
        "button": "schaltfläche{|n}, button{|s}, knopf, karte unten, auf bestätigen",
        "file": "datei{|en}, anhang, anhänge, foto{|s}, bild{|er}, screenshot, pdf, dokument{|e}",
        "sees": "sehe, gesehen, sieht, zeigt, zeigen, gelesen, angesehen, enthält, steht, laut, im",
        "sees link pointer": "{auf|in} {ihrem|ihrer|dem|der|deinem}",
        "street": "straße, strasse, weg, platz, allee, gasse",
        "reference": "endung, endet auf, endziffern, nummer, nr",
        "unit": "tag{|e|en}, werktag{e|en}, stunde{|n}, woche{|n}, monat{|e|en}, minuten",
        "next_day": "{nächsten|folgenden} tag, tag {danach|später|darauf}, folgetag",
        "plain": "kein problem, keine {sorge|ursache}, zögern sie nicht, gern geschehen, danke, vielen dank, hallo, "
        "guten tag, auf wiedersehen, hier, etwas, helfen, neue{|r|s|n}, gut, insgesamt, anfrage, nein, so, gibt",
    },
    verbs={
        "do": "erledigen, machen/gemacht, tun/getan, bearbeiten, verarbeiten, durchführen/durchgeführt, "
        "ausführen/ausgeführt, abschließen/abgeschlossen, bestätigen, veranlassen/veranlasst, regeln/geregelt, "
        "klären/geklärt, vornehmen/vorgenommen, einleiten/eingeleitet, speichern/gespeichert/speichere, "
        "kümmern/gekümmert/kümmere, übernehmen/übernommen, erfolgen, auslösen/ausgelöst, umsetzen/umgesetzt, "
        "anstoßen/angestoßen, abwickeln/abgewickelt, freigeben/freigegeben",
        "do send create": "ausstellen/ausgestellt, einreichen/eingereicht, erfassen",
        "send": "senden/gesendet, schicken/geschickt, versenden/versandt, verschicken, überweisen/überwiesen, "
        "anweisen/angewiesen, auszahlen/ausgezahlt",
        "send transfer": "weiterleiten/weitergeleitet, übergeben/übergeben, verbinden/verbunden",
        "receive": "ankommen/angekommen, eingehen/eingegangen, eintreffen/eingetroffen",
        "change update": "aktualisieren",
        "change": "ändern/geändert/ändere, anpassen/angepasst, korrigieren, setzen/gesetzt, festlegen/festgelegt, "
        "verschieben/verschoben, verlängern/verlängert/verlängere, verkürzen, erhöhen, reduzieren, "
        "umbuchen/umgebucht, umstellen/umgestellt, hinterlegen, verlegen, legen/gelegt, umleiten/umgeleitet, "
        "umplanen/umgeplant, vorziehen/vorgezogen, berichtigen",
        "change exchange": "ersetzen, tauschen/getauscht, umtauschen/umgetauscht",
        "add": "hinzufügen/hinzugefügt, ergänzen, eintragen/eingetragen",
        "remove": "entfernen, streichen/gestrichen",
        "delete remove": "löschen/gelöscht",
        "cancel": "stornieren, absagen/abgesagt, kündigen/gekündigt, widerrufen/widerrufen, annullieren, "
        "stoppen/gestoppt, aufheben/aufgehoben",
        "create": "erstellen, anlegen/angelegt, buchen/gebucht, reservieren, anmelden/angemeldet, registrieren, "
        "eröffnen, kaufen/gekauft, bestellen, vereinbaren, einrichten/eingerichtet",
        "refund": "erstatten/erstattet, zurückerstatten/zurückerstattet, rückerstatten/rückerstattet, "
        "zurückzahlen/zurückgezahlt, gutschreiben/gutgeschrieben, zurücküberweisen/zurücküberwiesen, "
        "zurückbuchen/zurückgebucht",
        "refund receive": "zurückbekommen/zurückbekommen, zurückerhalten/zurückerhalten",
        "refund return": "zurückgeben/zurückgegeben",
        "pay": "zahlen/gezahlt, bezahlen, abbuchen/abgebucht, belasten/belastet",
        "block": "sperren/gesperrt, blockieren, deaktivieren, pausieren",
        "unblock": "entsperren, freischalten/freigeschaltet, aktivieren, reaktivieren",
        "close": "schließen/geschlossen",
        "accept": "akzeptieren, genehmigen, annehmen/angenommen, bewilligen",
        "deliver": "liefern/geliefert, zustellen/zugestellt",
        "notify": "benachrichtigen, informieren, kontaktieren, anrufen/angerufen, melden/gemeldet",
        "look": "prüfen/geprüft, überprüfen, suchen/gesucht, finden/gefunden, notieren, berechnen/berechnet, "
        "versuchen, verstehen/verstanden, fragen/gefragt, sagen/gesagt, nennen/genannt, wählen/gewählt, "
        "verwenden/verwendet, lesen/gelesen, sehen/gesehen, hören/gehört, identifizieren, "
        "kontrollieren, aufrufen/aufgerufen, abrufen/abgerufen, nachsehen/nachgesehen, ansehen/angesehen, "
        "schauen/geschaut, nachschauen/nachgeschaut",
    },
    nouns={
        "refund": "erstattung{|en}, rückerstattung{|en}, rückzahlung{|en}, gutschrift, zurück",
        "refund pay": "geld, betrag, summe, differenz, kaution, überweisung",
        "pay": "zahlung{|en}, abbuchung, gebühr",
        "cancel": "stornierung{|en}, storno, kündigung, absage",
        "change": "änderung{|en}, adressänderung, aktualisierung, umbuchung, verlängerung",
        "create": "buchung{|en}, reservierung{|en}, anmeldung, kauf",
        "exchange": "umtausch, ersatz",
        "return": "rückgabe, rücksendung, retoure",
        "delete": "löschung",
        "transfer": "mitarbeiter{|in}, person, kolleg{en|in}, menschen",
        "notify": "eine {e-mail|mail|nachricht|bestätigung}, sms, benachrichtigung, bescheid",
    },
    idioms={
        "do": "alles {klar für|erledigt|geregelt|geklärt|fertig|in trockenen tüchern}, geklappt, durchgegangen, "
        "unter dach und fach, ist {durch|vom tisch}, geht klar, war erfolgreich",
        "do under_way": "in {bearbeitung|arbeit}, läuft {bereits|schon}, im gange",
        "send": "unterwegs, auf dem weg, ist raus",
        "receive": "erhalten, erhältst, bekommen, bekommst, sehen sie, sie sehen, siehst, kommt, landet, bei ihnen",
        "refund": "{wieder|zurück} auf {ihrem|deinem|ihrer|deiner} {konto|karte}",
        "refund receive": "auf {ihrem|deinem} konto",
        "create": "sie sind {jetzt|nun} {dabei|mitglied}, willkommen im club",
        "notify": "{halte|halten} {sie|dich} auf dem laufenden, {gebe|sage} {ihnen|dir} bescheid, hören von uns",
        "change update now_is": "{ist|sind|lautet|läuft|beträgt|dauert|geht|hat|endet} {jetzt|nun|ab sofort}",
    },
    things={
        "address": "adresse, lieferadresse, anschrift, adressänderung",
        "phone": "telefonnummer, handynummer, rufnummer",
        "email": "e-mail-adresse",
        "password": "passwort",
        "note": "notiz{|en}, vermerk",
        "day": "tag{|e|en}, dauer",
        "plan": "tarif",
    },
    conjugations={
        "ten": {"done": "tet", "base": "ten", "does": "te ten"},
        "den": {"done": "det", "base": "den", "does": "de den"},
        "en": {"done": "t", "base": "en", "does": "e en"},
        "n": {"base": "n", "does": "n"},
    },
    participle=r"\w*ge\w{3,}t|(?:ab|an|auf|aus|ein|um|vor|zu|zurück)ge\w{3,}en|\w{3,}iert",
    adverb=r"\w{3,}weise",
    verb_comes_last=True,
)

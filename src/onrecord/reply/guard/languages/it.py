"""Italian."""

from onrecord.reply.guard.languages import Speech

SPEECH = Speech(
    code="it",
    roles={
        "speaker": "io, noi",
        "you": "tu, lei, voi",
        "have": "ha, hanno, aveva, avevano, aver, avere",
        "have speaker": "ho, abbiamo, avevo",
        "have you": "hai, avete, avevi",
        "be": "è, sono, essere, risulta, risultano, resta, rimane, viene, vengono, sta, stanno",
        "be you": "sei, siete",
        "be speaker": "sto, stiamo",
        "passive": "stat{o|a|i|e}",
        "passive past": "era, erano, fu",
        "being": "{sta|stanno} venendo",
        "will be": "sarà, saranno, sarai, verrà, verranno, verrai, {sta|stanno} per",
        "will speaker": "{sto|stiamo} per, {vado|provvedo|procedo|provvederò|procederò} {subito|ora|} {a|ad}",
        "expect": "dovresti, dovrebbe, dovrebbero",
        "can": "può, puoi, possono, possa, possano, potete, potrà, potrai, potuto, possibile, "
        "in grado di, {riesco|riusciamo} {a|ad}",
        "can speaker": "posso, possiamo, potrò",
        "managed": "riuscit{o|a|i} {a|ad}, provveduto {a|ad}, proceduto {a|ad}",
        "modal": "potrei, potrebbe, potresti, sarebbe, sarebbero, verrebbe, verrebbero, devo, devi, deve, devono, "
        "dobbiamo, vuoi, vuole, vorresti, vorrei, desideri, desidera, bisogna, da, avrebbe, sia, siano, venga",
        "not": "non, mai",
        "not can": "impossibile",
        "none": "nessun{|o|a}, niente, nulla, né, senza",
        "aside": "anche, appena, ancora, poi, quindi, solo, più, ne, ci, si, mi, me, pure, intanto, con successo",
        "aside yours": "ti, te, vi, glie{lo|la|li|le}",
        "aside it": "lo, li, me ne",
        "aside pointer it": "la, le, l'",
        "aside now": "ora, adesso, subito, immediatamente, in questo momento",
        "aside earlier": "già, in precedenza, precedentemente, ieri, fa, poco fa",
        "again": "di nuovo, nuovamente, una seconda volta, due volte, un'altra volta, oltre",
        "two every": "entramb{i|e}",
        "every pointer": "tutt{o|i|e}",
        "pointer": "il, quest{o|a|i|e}, quest', quell{o|a}, quel",
        "pointer yours": "tu{o|a|oi|e}, su{o|a|oi|e}, vostr{o|a|i|e}",
        "article": "un, uno, una, i, gli, alcun{i|e}, mi{o|a}, nostr{o|a}",
        "link": "di, a, ad, in, con, su, per, tra, de{l|llo|lla|ll'|i|gli|lle}, a{l|llo|lla|ll'|i|gli|lle}, "
        "su{l|llo|lla|ll'|i|gli|lle}, ne{l|llo|lla|ll'|i|gli|lle}, da{l|llo|lla|ll'|i|gli|lle}, entro, tramite",
        "and": "e, ed, o, oppure",
        "joint": "ma, però, tuttavia, mentre, così, perciò",
        "joint because": "perché, poiché, {dato|visto} che, siccome",
        "if": "se, qualora, nel caso, in caso di, a meno che, purché, {ciò|quello|quanto} che, tutto ciò che",
        "when": "quando, non appena, appena {confermi|conferma|mi dici|possibile}, una volta, dopo, "
        "prima {di|che}, finché",
        "hearsay": "{hai|ha} {detto|scritto|indicato} che, dici che, capisco che, mi dispiace che, spero",
        "rule": "di solito, di norma, in genere, normalmente, in {tal|quel} caso, altrimenti",
        "request": "per favore, {fammi|mi faccia} sapere, dimmi, mi dica, basta, ti prego",
        "and request": "{conferma|confermi|conferma pure} e",
        "question": "cosa, come, chi, qual{|e|i}, quant{o|i|e}",
        "go_ahead": "confermi, conferma, procedo, proceda, procedere, va bene, d'accordo, vado avanti",
        "yes": "sì, certo, procedi, confermo, vai pure, fallo",
        "failed": "fallit{o|a}, stat{o|a} {rifiutat|respint|negat}{o|a}, non {è|} riuscit{o|a}, andato storto, "
        "non è possibile",
        "regret": "purtroppo, dispiace, spiacente, scusa, scusi, al massimo, solo, soltanto, tropp{o|i|a|e}, "
        "supera, limite, massimo, un {errore|problema}, scadut{o|a}",
        "waits": "più tardi, in seguito, in attesa, in sospeso, attende, aspetta, serv{e|ono}, prima, bisogno, "
        "dopo, poi",
        "unsure": "non {so|sappiamo} {ancora|}, non {posso|riesco a} {ancora|} {dire|dirti|confermare}, "
        "non è {ancora|} {chiaro|noto|certo}, non sono {ancora|} {sicuro|sicura|certo}, incerto, sconosciuto, "
        "non {ho|abbiamo} {ancora|} {una|un|} {conferma|esito|risultato}, in attesa di conferma",
        "button": "pulsant{e|i}, botton{e|i}, tast{o|i}, scheda qui sotto, {clicca|premi|tocca} {su|} conferma",
        "file": "file, allegat{o|i|a}, foto, immagin{e|i}, screenshot, pdf, document{o|i}",
        "sees": "vedo, visto, vede, mostra, mostrano, letto, contiene, indica, riporta, risulta, secondo, "
        "ne{l|lla|ll'}, da{l|lla|ll'}",
        "street": "via, viale, piazza, corso, vicolo",
        "reference": "{termina|finisce} {con|in|per}, numero, codice, cap",
        "unit": "giorn{o|i}, ore, settiman{a|e}, mes{e|i}, minuti",
        "next_day": "giorno {dopo|successivo|seguente}",
        "plain": "nessun problema, non c'è problema, non {esitare|esiti|preoccuparti}, non {ti|si} preoccup{are|i}, "
        "carta di credito, metodo di pagamento, grazie, ciao, buongiorno, salve, arrivederci, prego, ecco, che, "
        "altro, qui, aiutarti, c'è, nuov{o|a}, bene, totale, dettagli, richiesta, no, qualcosa",
    },
    verbs={
        "do": "fare/fatt{o|a|i|e}/faccio, effettuare, elaborare, completare, concludere/conclus{o|a|i|e}, "
        "confermare, gestire, sistemare, risolvere/risolt{o|a|i|e}, eseguire, avviare, procedere, applicare, "
        "finalizzare, disporre/dispost{o|a|i|e}, salvare, processare, autorizzare, occupare, provvedere, "
        "richiedere/richiest{o|i}",
        "do send create": "emettere/emess{o|a|i|e}, inoltrare, registrare",
        "send": "inviare, mandare, spedire, partire, versare",
        "send transfer": "trasferire, passare",
        "receive": "ricevere, arrivare, vedere, trovare, comparire, tornare, riavere",
        "change update": "aggiornare",
        "change": "cambiare, modificare, correggere/corrett{o|a|i|e}, impostare, spostare, prolungare, "
        "estendere/estes{o|a|i|e}, ridurre/ridott{o|a|i|e}, aumentare, riprogrammare, rinviare, portare, "
        "posticipare, anticipare, reindirizzare, rettificare, variare, rimandare",
        "change create": "fissare",
        "change exchange": "sostituire, scambiare",
        "add": "aggiungere/aggiunt{o|a|i|e}, inserire",
        "remove": "rimuovere/rimoss{o|a|i|e}, togliere/tolt{o|a|i|e}",
        "delete": "eliminare",
        "cancel": "annullare, disdire/disdett{o|a|i|e}/disdico, revocare, fermare",
        "cancel delete": "cancellare",
        "create": "creare, prenotare, riservare, iscrivere/iscritt{o|a|i|e}, aprire/apert{o|a|i|e}, "
        "acquistare, ordinare",
        "refund": "rimborsare, riaccreditare, accreditare, stornare, ridare",
        "refund return": "restituire",
        "pay": "pagare, addebitare, fatturare",
        "block": "bloccare, sospendere/sospes{o|a|i|e}, disattivare, congelare",
        "unblock": "sbloccare, riattivare, attivare, ripristinare",
        "close": "chiudere/chius{o|a|i|e}",
        "accept": "accettare, approvare, accogliere/accolt{o|a|i|e}",
        "deliver": "consegnare, recapitare",
        "notify": "avvisare, avvertire, contattare, ricontattare, richiamare, chiamare, scrivere, notificare",
        "look": "controllare, verificare, cercare, capire, notare, calcolare, indicare, provare, esaminare, "
        "recuperare, guardare, individuare, identificare, consultare, usare, utilizzare, spiegare, dovere, volere, "
        "avere, tentare, selezionare, rifiutare, sentire, dare, andare",
    },
    nouns={
        "refund": "rimbors{o|i}, riaccredito, accredito, storno, indietro",
        "refund pay": "soldi, denaro, importo, somma, differenza, cauzione, deposito, fondi, bonifico",
        "pay": "pagament{o|i}, addebit{o|i}",
        "cancel": "annullamento, cancellazione, disdetta",
        "change": "modific{a|he}, cambio, aggiornamento, variazione",
        "create": "prenotazion{e|i}, iscrizione, acquisto",
        "exchange": "sostituzione",
        "return": "reso, restituzione",
        "delete": "eliminazione",
        "transfer": "operatore, persona, collega, trasferimento",
        "notify": "e-mail, email, mail, sms, un messaggio, notifica, una conferma, promemoria",
    },
    idioms={
        "do": "{mi sono|ci siamo} occupat{o|a|i}, "
        "tutto {a posto|fatto|sistemato|risolto|pronto|in regola}, {è|sei} a posto, ecco fatto, cosa fatta, "
        "andat{o|a} a buon fine, {considera|consideralo} {|già} fatto, {è|sono} in vigore",
        "do under_way": "in corso, in lavorazione, in elaborazione, ci penso io, me ne occupo {io|subito|ora}",
        "send": "in arrivo, in viaggio, per strada",
        "receive": "arriva, arrivano, vedrai, vedrà, avrai, avrà, riavrai",
        "refund": "di nuovo {sul tuo conto|sulla tua carta}",
        "create": "sei dei nostri",
        "notify": "ti {farò|faremo|faccio} sapere, le {farò|faremo} sapere, ti {terrò|terremo} aggiornat{o|a}",
        "change update now_is": "{ora|adesso} {è|sono|dura|risulta|va|ha|scade|termina}, {è|sono} {ora|adesso}",
    },
    things={
        "address": "indirizzo",
        "phone": "telefono, cellulare",
        "email": "indirizzo {email|e-mail}",
        "password": "password",
        "note": "nota, note",
        "day": "giorn{o|i}, durata",
        "plan": "piano",
    },
    conjugations={
        "iare": {
            "done": "iato iata iati iate",
            "doing": "iando",
            "base": "iare iarlo iarla iarti",
            "does own": "io iamo",
            "will_do own": "ierò ieremo erò eremo",
            "will_do": "ierà ieranno",
            "modal": "ierebbe ierebbero",
        },
        "are": {
            "done": "ato ata ati ate",
            "doing": "ando",
            "base": "are arlo arla arli arle arti artelo",
            "does own": "o iamo hiamo",
            "will_do own": "erò eremo herò heremo",
            "will_do": "erà eranno erai herà heranno",
            "modal": "erebbe erebbero",
        },
        "ere": {
            "done": "uto uta uti ute",
            "doing": "endo",
            "base": "ere erlo erla erli erti",
            "does own": "o iamo",
            "will_do own": "erò eremo",
            "will_do": "erà eranno erai",
        },
        "ire": {
            "done": "ito ita iti ite",
            "doing": "endo",
            "base": "ire irlo irla irli irti",
            "does own": "o isco iamo",
            "will_do own": "irò iremo",
            "will_do": "irà iranno irai",
        },
    },
    participle=r"\w{3,}[aiu]t[oaie]",
    adverb=r"\w{3,}mente",
    drops_subject=True,
)

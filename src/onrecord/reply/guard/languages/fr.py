"""French."""

from onrecord.reply.guard.languages import Speech

SPEECH = Speech(
    code="fr",
    roles={
        "speaker": "je, j', nous, on",
        "you": "vous, tu",
        "have": "ai, a, as, avons, avez, ont, avait, avais, avoir",
        "be": "est, sont, suis, êtes, es, sommes, être, reste",
        "passive": "été",
        "passive past": "était, étaient, fut",
        "being": "en train {de|d'}",
        "will": "vais, va, vont, allons, allez, sur le point {de|d'}",
        "will be": "sera, seront, serez, seras",
        "will speaker": "laissez-moi",
        "expect": "devriez, devrait, devraient, devrais",
        "can": "peux, peut, pouvez, pouvons, peuvent, puis, pourra, pourrai, pourrez, pu, possible {de|d'}, "
        "en mesure {de|d'}",
        "managed": "{viens|venons|vient|viennent} {tout juste|} {de|d'}, réussi à",
        "modal": "pourrais, pourrait, pourriez, serait, seraient, aurait, dois, doit, devez, doivent, devons, faut, "
        "voulez, veux, souhaitez, voudriez, soit, soient",
        "not": "ne, n', pas, jamais",
        "not can": "impossible {de|d'}",
        "none": "aucun{|e}, ni, sans",
        "none aside": "rien",
        "aside": "bien, aussi, encore, donc, ensuite, alors, plus, y, se, s', me, m', lui, avec succès, tout juste",
        "aside yours": "te, t'",
        "aside link it": "en",
        "aside pointer it": "le, la, l'",
        "aside article it": "les",
        "aside now": "maintenant, tout de suite, immédiatement, de ce pas, à l'instant, en ce moment",
        "aside earlier": "déjà, précédemment, hier, plus tôt, tout à l'heure, il y a",
        "again": "à nouveau, de nouveau, une {seconde|deuxième} fois, deux fois, plus loin",
        "two every": "les deux",
        "every pointer": "tout, tous, toutes",
        "pointer": "ce, cet, cette, ces",
        "pointer it": "c', cela, ça, il, elle",
        "pointer yours": "votre, vos, ton, ta, tes",
        "article": "un, une, des, mon, ma, notre, nos",
        "link": "de, d', du, à, au, aux, sur, pour, par, dans, avec, sous, vers, chez, d'ici",
        "and": "et, ou",
        "joint": "mais, cependant, toutefois, pourtant, tandis que",
        "joint because": "car, parce {que|qu'}, {puisque|puisqu'}, comme",
        "if": "si, s'{il|ils}, au cas où, en cas {de|d'}, à moins {que|de}, à condition {que|de}, ce qui, afin {de|d'}",
        "when": "quand, lorsque, lorsqu', dès {que|qu'}, une fois, après, avant {de|d'|que}, tant {que|qu'}",
        "hearsay": "vous {dites|avez dit|indiquez} {que|qu'}, je comprends {que|qu'}, désolé {que|qu'}, j'espère",
        "rule": "en général, généralement, normalement, dans ce cas, sinon",
        "request": "s'il vous plaît, veuillez, dites-moi, merci de, il suffit",
        "and request": "{confirmez|confirme} et",
        "question": "quoi, comment, qui, quel{|le|s|les}, combien, pourquoi, est-ce",
        "go_ahead": "confirmez, confirmer, confirmation, continue, procède, d'accord, convient",
        "yes": "oui, allez-y, vas-y, je confirme, faites-le",
        "failed": "échoué, été {refusé|rejeté}{|e}, en échec, mal passé, impossible, pas possible",
        "regret": "désolé{|e}, malheureusement, regrette, hélas, au {maximum|plus}, seulement, trop, dépasse, "
        "limite, maximum, {une erreur|un problème}, expiré{|e}",
        "waits": "ensuite, plus tard, en attente, en suspens, attend, besoin, d'abord, faut, après",
        "unsure": "ne {sais|savons} pas {encore|}, ne peux pas {encore|} {vous|} {dire|confirmer}, j'ignore, "
        "pas {encore|} {sûr|sûre|certain|clair|connu}, incertain{|e}, inconnu{|e}, "
        "pas {encore|} {de|reçu de|eu de} {confirmation|résultat}, j'attends {encore|toujours|} {la|une} confirmation",
        "button": "bouton{|s}, carte ci-dessous, {cliquez|appuyez} sur confirmer",
        "file": "fichier{|s}, pièce{|s} jointe{|s}, photo{|s}, image{|s}, capture, pdf, document{|s}",
        "sees": "vois, vu, voit, montre, montrent, lu, contient, indique, d'après, selon",
        "sees link pointer": "{sur|dans} {votre|la|le}",
        "street": "rue, avenue, boulevard, place, chemin, allée",
        "reference": "{terminant|finissant} par, numéro, code",
        "unit": "jour{|s}, heure{|s}, semaine{|s}, mois, minutes",
        "next_day": "lendemain, jour {suivant|d'après}",
        "plain": "pas de {problème|souci}, aucun {problème|souci}, n'hésitez pas, ne vous inquiétez pas, de rien, "
        "carte de crédit, moyen de paiement, merci, bonjour, au revoir, voici, voilà, que, qu', autre, chose, "
        "aider, nouve{au|lle}, total, détails, demande, non, ici, rendez-vous",
    },
    verbs={
        "do": "faire/fait{|e|s|es}/fais, effectuer, traiter, terminer, finaliser, confirmer, régler, arranger, "
        "résoudre/résolu{|e|s}, lancer, procéder//procède, appliquer, valider, exécuter, initier, autoriser, "
        "prendre/pris{|e|es} en {compte|charge}, réaliser, déclencher",
        "do send create": "émettre/émis{|e|es}, enregistrer, soumettre/soumis{|e|es}",
        "send": "envoyer//envoie, expédier, verser, virer, partir",
        "send transfer": "transférer//transfère, transmettre/transmis{|e|es}/transmets, passer",
        "receive": "recevoir/reçu{|e|s}, arriver, voir, récupérer, retrouver, apparaître",
        "change update": "mettre/mis{|e|es}/mets à jour, actualiser",
        "change": "changer, modifier, corriger, définir, fixer, déplacer, prolonger, réduire/réduit{|e|s}, "
        "augmenter, reporter, reprogrammer, ajuster, décaler, repousser, avancer, rediriger, rectifier",
        "change exchange": "remplacer, échanger",
        "add": "ajouter, saisir",
        "remove": "retirer, enlever",
        "delete remove": "supprimer, effacer",
        "cancel": "annuler, résilier, révoquer, stopper, arrêter",
        "create": "créer, réserver, programmer, inscrire/inscrit{|e|s}/inscris, ouvrir/ouvert{|e|s}, acheter, "
        "commander",
        "refund": "rembourser, recréditer, créditer, restituer, reverser",
        "refund return": "rendre/rendu{|e|s}/rends, retourner",
        "pay": "payer//paie, débiter, facturer, prélever",
        "block": "bloquer, suspendre/suspendu{|e|s}, désactiver, geler",
        "unblock": "débloquer, réactiver, activer, rétablir",
        "close": "fermer, clôturer",
        "accept": "accepter, approuver, accorder",
        "deliver": "livrer",
        "notify": "prévenir/prévenu{|e}/préviens, avertir, notifier, contacter, recontacter, rappeler, "
        "appeler, informer",
        "look": "vérifier, chercher, rechercher, trouver, noter, calculer, indiquer, essayer, examiner, consulter, "
        "regarder, identifier, utiliser, expliquer, sélectionner, refuser, demander, tenter, continuer, donner",
    },
    nouns={
        "refund": "remboursement{|s}",
        "refund pay": "argent, montant, somme, différence, caution, dépôt, fonds, virement",
        "pay": "paiement{|s}, prélèvement, frais",
        "cancel": "annulation{|s}, résiliation",
        "change": "modification{|s}, changement{|s}, mise à jour",
        "create": "réservation{|s}, inscription, achat, adhésion",
        "exchange": "échange, remplacement",
        "return": "retour",
        "delete": "suppression",
        "transfer": "conseill{er|ère}, personne, collègue, agent, transfert",
        "notify": "un {e-mail|email|mail|courriel|message}, sms, texto, notification, une confirmation, un rappel",
    },
    idioms={
        "do": "tout est {bon|en ordre|prêt|ok}, c'est {bon|chose faite|tout bon}, abouti, le nécessaire a été fait, "
        "fait le nécessaire, {est|sont} en place, bien passé, le tour est joué, "
        "a réussi, me suis {chargé|chargée|occupé|occupée}, "
        "comme si c'était fait, {m'en suis|nous en sommes} {occupé|occupée|occupés|chargé|chargée}",
        "do under_way": "en cours, {je m'en|nous nous en} {occupe|charge|occupons}",
        "send": "en route, en chemin",
        "receive": "recevrez, recevras, verrez, verras, aurez, apparaîtra, arrive, parviendr{a|ont}",
        "refund": "de retour sur {votre|ton|ta} {compte|carte}",
        "create": "vous voilà {membre|inscrit|inscrite}",
        "notify": "vous {tiendrai|tiendrons|tiens} {au courant|informé|informée}, {reviendrai|reviendrons} vers vous, "
        "préviendr{ai|ons}, enverr{ai|ons} un {sms|e-mail|message}",
        "change update now_is": "{est|sont|dure|part|va|a|se termine} {désormais|maintenant|à présent}",
    },
    things={
        "address": "adresse",
        "phone": "téléphone, portable",
        "email": "adresse {e-mail|email|mail}",
        "password": "mot de passe",
        "note": "note{|s}, remarque",
        "day": "jour{|s}, durée",
        "plan": "formule, forfait",
    },
    conjugations={
        "voyer": {
            "done": "voyé voyée voyés voyées",
            "base": "voyer",
            "will_do": "verrai verrons verra verront",
        },
        "er": {
            "done": "é ée és ées",
            "base": "er",
            "does": "e ons eons",
            "will_do": "erai erons era eront erez",
            "modal": "erait eraient",
        },
        "ir": {"done": "i ie is ies", "base": "ir", "does": "is issons", "will_do": "irai irons ira iront"},
        "re": {"base": "re", "will_do": "rai rons ra ront"},
    },
    participle=r"\w{3,}ée?s?",
    adverb=r"\w{2,}(?:ale|ive|te|se|le|é|am|em)ment",
)

"""English words. The comments explain each tag, for the other languages too."""

from onrecord.text.languages import Language
from onrecord.text.phrasebook import Listing

VALUES: Listing = {
    "the": "the",
    "of": "of",
    "and": "and",
    "or": "or",
    # Counts as 1 only before a unit, a scale or a currency.
    "article": "a, an",
    # "one" is no number shortly after these: "the blue one".
    "pointer": "the, this, that, which, other, another, each, every, any, no, my, your, new, old",
    "pronoun": "one",
    # text2num knows these, but alone they are ordinary words.
    "not_number": "o, oh, nought, seconds",
    "point": "point, dot",
    "minus": "minus, negative",
    "and_a_half": "and a half, and one half",
    "scale": {
        "dozen, dozens": 12,
        "hundred": 100,
        "thousand, k, grand": 10**3,
        "lakh, lakhs": 10**5,
        "million, millions, mn, mln": 10**6,
        "crore, crores": 10**7,
        "billion, billions, bn": 10**9,
        "trillion": 10**12,
    },
    # Beside a number, these change it in a way that is not read.
    "arithmetic": """percent, per cent, half, halves, quarter, quarters, thirds, fourths, fifths, sixths,
        sevenths, eighths, ninths, tenths, hundredths, thousandths, millionths, squared, cubed, hundreds,
        thousands, to the power, and a quarter, and a third, mil, mill, bil""",
    "multiple": "double, triple, twice",
    # The same, between two numbers.
    "operator": "over, out of, in, plus, times, divided by, x",
    "ordinal": {"second": 2, "last": -1, "second to last, second last, next to last, penultimate": -2},
    "ordinal_suffix": "st, nd, rd, th",
    # Look like values and are not.
    "idiom": """first name, last name, first of all, at first, at last, a second, one second, one moment,
        one sec, second thought, second thoughts, first class, good morning, good afternoon, good evening,
        good night, one more thing, one other thing""",
    "currency": {
        "dollar, dollars, buck, bucks": "$",
        "euro, euros": "EUR",
        "pound, pounds, quid, sterling, pounds sterling": "GBP",
        "yen": "JPY",
        "yuan, renminbi, rmb": "CNY",
        "rupee, rupees": "INR",
        "franc, francs": "CHF",
        "peso, pesos": "peso",
    },
    "cents": {"cent, cents": None, "p, pence, penny": "GBP"},
    "unit": {
        "minute, minutes, min, mins": "minute",
        "hour, hours, hr, hrs": "hour",
        "day, days": "day",
        "week, weeks": "week",
        "fortnight, fortnights": "fortnight",
        "month, months": "month",
        "year, years": "year",
    },
    "length": {"half an hour, half hour": (30, "minute"), "quarter of an hour": (15, "minute")},
    "couple": "a couple of, a couple, couple of",
    "days_away": {
        "today, todays": 0,
        "tomorrow, tomorrows, tmrw, tomorow, tommorow, tommorrow": 1,
        "yesterday, yesterdays": -1,
        "day after tomorrow": 2,
        "day before yesterday": -2,
    },
    "part_of_day": {
        "this morning": (0, "am"),
        "this afternoon": (0, "pm"),
        "this evening": (0, "pm"),
        "tonight": (0, "night"),
        "last night": (-1, "night"),
    },
    "now": "now, right now, right away, immediately, asap, at present, at the moment",
    "end_of": "end of, the end of",
    "end_of_day": "eod, end of day, end of the day",
    "relative": {"this, this coming, coming, upcoming, current": 0, "next": 1, "last, past, previous": -1},
    # The same, where it follows the weekday.
    "relative_after": {"coming": 0},
    "month": {"sept": 9},
    "short_weekday": {"tues": 1, "weds": 2, "thur, thurs": 3},
    # Names of months that are also ordinary words.
    "homonym": "may",
    "holiday": {
        "christmas, christmas day, xmas": (12, 25),
        "christmas eve": (12, 24),
        "boxing day": (12, 26),
        "new year's eve, new years eve": (12, 31),
        "new year's day, new years day": (1, 1),
        "valentine's day, valentines day": (2, 14),
        "halloween": (10, 31),
        # In days from Easter Sunday.
        "easter, easter sunday": 0,
        "good friday": -2,
        "easter monday": 1,
    },
    # Before a length of time ("in 3 days"), after it ("3 days ago"), or between it and a date.
    "leading": {"in": 1},
    "trailing": {"from now, away from now, from today, later, time": 1, "ago, back": -1},
    "shift": {"after, from, since": 1, "before, prior to": -1},
    # Beside a date, these change it in a way that is not read.
    "vague": "every, each, following, or so, eve",
    # The same, only before it.
    "distant": "that",
    # What makes "the 4th" a date, and "7" a time.
    "on": "on, by, for, since, before, after",
    "from": "from, between",
    "until": "to, until, till, til, through, thru",
    "at": "at, at about, at around, @",
    "about": "around, about, by, for",
    "oclock": "o'clock, oclock, o clock",
    "half_of_day": {
        "am, a.m., a.m, a m, early morning, morning, in the morning": "am",
        "pm, p.m., p.m, p m, afternoon, in the afternoon, evening, in the evening": "pm",
        "night, at night, in the night": "night",
    },
    # Only on the heels of a time with a colon: "7:30p".
    "half_letter": {"a": "am", "p": "pm"},
    "zone": "et, ct, mt, time",
    "named_hour": {"noon, midday, 12 noon, twelve noon": 12, "midnight, 12 midnight, twelve midnight": 0},
    "named_minutes": {"quarter, a quarter": 15, "half": 30},
    "oh": "oh, o, nought, naught",
    # Minutes before the hour is named: "ten past six", "ten to six", "half six".
    "minutes_first": {"past, after": 1, "to, till, before": -1},
    "half_hour": {"half": 30},
    # After a bare number these show that it counts nothing: "at 7 please", but not "at 7 Elm Road".
    "link": """please, pls, thanks, thank, and, or, but, then, to, until, till, on, in, at, for, with, under,
        from, if, so, is, was, would, will, works, instead, sharp, ok, okay, how, what, inclusive, ish, my, i,
        we, it, not, as, because, this, next, around, about""",
}

ANSWERS: Listing = {
    # One of these makes a yes, if every other word is accounted for.
    "yes": """yes, yeah, yea, yeh, ya, yah, yep, yeps, yup, yess, aye, y, ok, okay, okey, k, kk, sure,
        alright, all right, alrighty, absolutely, definitely, certainly, of course, indeed, affirmative,
        exactly, precisely, agreed, agree, accept, accepted, approve, approved, confirm, confirmed, proceed,
        continue, go ahead, go for it, go on, go through with it, carry on, do it, do that, do so, please do,
        let's go, by all means, make it so, make it happen, sure thing, for sure, you bet, deal, it's a deal,
        you got it, you've got it, you have got it, you got that, you have it right, that's it, thats it,
        that is it, this is it, that's the one, thats the one, that is the one, spot on, bingo,
        sounds like a plan, that will do, that'll do, that would do, what i want, what i wanted, what i need,
        what i needed, what i would like, what i'd like, what i said, what i meant, what i asked for,
        i like it, i like that, i like this, i love it, i'd like that, i would like that, i would love that,
        correct, right, good, great, fine, perfect, perfectly, excellent, awesome, wonderful, fantastic,
        amazing, splendid, lovely, brilliant, terrific, superb, super, fabulous, beautiful, cool, nice, ideal,
        accurate, exact, acceptable, works, will work, would work, should work, that'll work, that'd work,
        that work, suits me, suit me, good to go, in order, 👍, 👌, ✅, ✔, all good, all correct, all fine,
        all works, all set, all ok, good enough, look good, look great, look right, look correct,
        correct information, correct details, right information, confirm the reservation, confirm the booking,
        confirm the details are, okey dokey, yessir, yup yup, positive, roger, roger that, right on, dead on,
        that's true, that is true, is true, no changes, no change needed, no objection, nothing to change,
        no mistakes, i approve, i'm happy with, i am happy with, i'm fine with, i am fine with, i'm ok with,
        i am ok with, i'm okay with, i am okay with, i'm good with, i am good with, you nailed it, nailed it,
        you got everything right, you have everything right, that all works, that'll be it, suits, suitable,
        satisfactory, marvelous, outstanding, sweet, go right ahead, finalize it, what i'm looking for,
        what i am looking for, what i was looking for, what i requested, what i had in mind, what i'm after,
        should do it, does work, work for me, work fine, work great, work well, work out, works out,
        correctly, do it now, confirm that all, confirm everything, you are right, you're right, youre right,
        you are correct, you're correct, you have it correct, you have that right, you have that correct,
        you got it right, you may proceed, you may go ahead, good idea, great idea, good plan, exact thing,
        the thing i want, i like that one, i like this one, i like the sound of that, the one i want,
        the one i wanted, sounds like a winner, that's it exactly, surely, delightful, valid, will work out,
        you have my approval, what i'm requesting, what i am requesting, what i've said, proceed with,
        continue with, go ahead with, you've got everything correct""",
    "no": """no, nope, nah, naw, n, negative, no way, not now, not today, not really, not at all, not anymore,
        not interested, absolutely not, definitely not, certainly not, of course not, i'd rather not,
        i would rather not, rather not, better not, let's not, decline, i refuse, never mind, nevermind,
        forget it, forget that, forget about it, i changed my mind, i've changed my mind,
        i have changed my mind, no need, 👎, ❌""",
    # A no that the card's verb may follow: "don't refund it".
    "do_not": "don't, dont, do not, don't do, dont do, do not do, don't go ahead, do not proceed",
    # A no, unless the card itself asks to undo something.
    "call_off": "cancel, stop, abort, leave it, skip it, drop it, scrap that, call it off",
    "undo": """cancel, cancellation, stop, abort, delete, remove, close, end, drop, skip, leave, withdraw,
        decline, reject, terminate, void, revoke, unsubscribe, discard, undo""",
    "yes_to_every": "confirm all, do both, do them all",
    "no_to_every": "neither, neither one, neither of them, none, none of them",
    # Alone, these are a yes to every card.
    "every": "both, both of them, all of them, them all, to all, to both, for both, to everything, each one",
    "courtesy": """please, pls, plz, kindly, thanks, thank you, thankyou, thx, ty, cheers, many thanks,
        thanks a lot, thanks so much, thank you so much, thank you very much, thanks very much, for your help,
        for the help, i appreciate it, appreciate it, much appreciated, sir, madam, maam, ma'am, oh, ah, wow,
        🙂, 😊, 🙏, thanks a bunch, thanks again, i appreciate that, appreciated, yay, hey, for that,
        for confirming, ohh""",
    # May stand beside a no, and never beside a yes.
    "regret": "sorry, i'm sorry, i am sorry, actually, after all, anyway, though, for now, i'm good",
    # May stand beside either.
    "filler": "i, it, that, this, them, want, to do",
    "article": "the, my, a, an, our",
    # May stand beside a yes. "All" and "one" are amounts ("refund it all"), so they come only in phrases.
    "padding": """verified, checked, to your terms, go with, the terms, above, is, s, are, re, thats, its, be,
        will be, ll be, would be, d be, should be, would, d, will do, sounds, sound, seems, seem, looks,
        sounds like, those, these, you can, very, really, just, quite, so, totally, completely, pretty, well,
        now, right now, right away, then, for me, to me, with me, by me, for us, with us, with that, with it,
        to that, got it, i can confirm, let's, lets, like to, want to, love to, do, does, no problem,
        no worries, there we go, there you go, is all, s all, are all, thats all, all is, all sounds,
        all looks, all seems, everything is, everything's, everything sounds, everything looks,
        everything seems, that one, this one, the one, details are, details is, details look, details seem,
        details seems, details sound, details you, all the details are, all of the details are,
        all details are, information is, information you, all the information is, all of the information,
        all of that is, all of that sounds, info is, verified the details, checked the details, appears,
        appears to be, seems to be, looks like, sounds to be, going to be, with this, to this, on that,
        my needs, our needs, i'm sure, i am sure, we can, you have is, you have are, you provided,
        you mentioned, you listed, i have verified the details, i've verified the details, i have checked,
        i've checked, information you have, information you provided, details you have are, all that is,
        all that sounds, all that looks, all that info is, everything you have is, everything should be""",
    # Words that repeat one another, when the card has any of them.
    "kindred": {
        "book, booking, reserve, reservation, make the booking": "book",
        "make reservation, make the reservation, make that reservation, make my reservation": "book",
        "refund, pay back": "refund",
        "buy, purchase": "buy",
    },
    "and": "and, also, plus, by the way, btw, as well as",
    # Must agree with the card's question: "from savings" is not "to savings".
    "source": "from, out of",
    "preposition": "to, into, onto, on, off, in, at, for, with, of, by, up, down, out, back",
    # Never an echo, even if the card's question has them.
    "negation": "not, never, without, t",
}

QUESTIONS: Listing = {
    # How a card's question opens, before its verb.
    "asking": """please confirm, confirm, the following, details, you want to, you would like to,
        you'd like to, you want me to, you want, you would like, shall i, should i, may i, can i,
        do you want me to, would you like me to, do you want to, would you like to, do you want,
        would you like, are you sure you want to, want me to""",
    # Open a request for information, whatever follows.
    "asks": """where and when, when and where, where to find, tell if, tell whether, tell about, what, whats,
        which, who, whose, how, where is, where's, wheres, where are, where do, where does, where will,
        where was, where would, where can, where exactly, when is, when's, when are, when do, when does,
        when will, when was, when would, when can i expect, when should i, at what, in what, in which,
        from which, from what, at which, to which, on what, is, are, does, do they, do i, did, was it, has it,
        will it, will they, will the, will there, will this, will that, will i, tell me, tell us, let me know,
        remind me what, know, find out, ask if, ask whether, ask what, check if, check whether, see if,
        wonder, wondering, was wondering, whether, whether or not, when did, where did, where am i,
        where they, where it, can they, would they, would there, was this, have they, has the, around how,
        about how, approximately how, roughly how, by when, on which, for how, from where, in how,
        for how long""",
    # Open one only if what they ask for is information: "can I get the address", not "a window seat".
    "fetches": """get, get me, give, give me, give us, send me, find, find me, provide, provide me, show me,
        share, need, want, like, ask for, check, look up, grab, grab me, help me with, provide me with, tell,
        fetch, text me, can i have, could i have, may i have, can we have, can i please have,
        could i please have, can i also have, may i also have, may i please have, you have, to have""",
    # May come before an opener.
    "polite": """can you, could you, would you, will you, may you, do you, can i, could i, may i, can we,
        shall i, i, i'd, i would, i'll, i will, i'm, i am, like to, want to, need to, happen to, just, now,
        so, then, please, kindly, also, oh, one more thing, one other thing, quick question, tell me,
        by the way, help me, can i ask""",
    "information": """address, addresses, adress, number, phone, telephone, contact, email, website, price,
        prices, pricing, cost, costs, total, fare, fee, fees, rate, rating, ratings, reviews, details, info,
        information, name, location, directions, status, balance, time, hours, duration, length, estimate,
        range, genre, director, cuisine, station, stations, airport, venue, reference, policy, year, album,
        artist, airline, terminal, timing""",
    # What may come after such a noun: "the price of it", but not "the price lowered".
    "follows": """of, for, to the, to contact, to call, to reach, there, please, pls, again, as well, too,
        at the, in case, incase, i can, that i can, so i can, is, will be, would be, where, if, per""",
    # Before such a noun, these make it a place to send something, and no longer what is asked for.
    "directs": "it, them, that, this, to, at, on, in, under, from, by, my, our, me",
    # Anywhere in the request, these hint at a change, a condition, second thoughts or confusion.
    "wavers": """is what, discount, but, instead, rather, actually, though, although, however, except, only,
        unless, if, provided, providing, assuming, as long as, otherwise, once, after, before, first, until,
        yet, wait, hold, no, not, t, dont, never, without, maybe, perhaps, sure, wrong, mistake, mean, meant,
        why, what about, how about, how come, what say, possible, possibly, able, chance, way to, ok to,
        okay to, ok if, fine to, alright to, option, too, change, changed, changing, make, making, switch,
        switched, swap, move, moved, update, modify, edit, reschedule, postpone, delay, cancel, cancelled,
        canceled, stop, undo, add, added, remove, removed, drop, skip, use, put, send it, sent to, ship it,
        do it, split, upgrade, increase, reduce, lower, raise, double, half, rest, less, extra, another,
        other, different, else, anything, something, new, cheaper, earlier, later, sooner, bigger, smaller,
        larger, better, higher, prefer, should be, supposed, how do i, how can i, can it, could it, can we,
        to be, think, decide, mind, kidding, joking, serious, what for, whatever, so i can decide, using,
        what i, what we, what you, how it, how you, how i, when you, where you, must, has to, need to be,
        needs to, is a, is an, is fine, is ok, is okay, is good, am i confirming, am i agreeing, confirm,
        confirming, decline, did you say, who are you, this work, which order, which one, is this about,
        say again, repeat, understand, it have to, this have to, that have to""",
    # May be a whole clause of the request: "where do I leave from, and when?"
    "aside": """arriving at, arrive at, arrive to, going to, where, when, in total, if so, if any, from, to,
        arrives to, arrives at""",
    # Contain such a word and are harmless.
    "harmless": """the wait, long before, long until, time before, tell me if, tell if, know if, check if,
        see if, ask if, find out if, wondering if, wonder if, or not, going to be, one other thing, if so,
        if any, it is a, there is a, how can i contact, how can i reach, how do i contact, how do i reach,
        use to contact, use to reach, how i can contact, how i can reach, days before, minutes before,
        you think it will""",
}

LANGUAGE = Language(
    code="en",
    values=VALUES,
    answers=ANSWERS,
    questions=QUESTIONS,
    traps=(
        # Sarcasm, and polite ways to say no.
        "yeah,? right|(good|nice) one|good for you|we( a|')re|that's (all right|quite)(?! with| by| for| right)",
        "(works|fine|good|ok|okay) now",
        "^oh,? (great|perfect|wonderful|brilliant|lovely|fantastic)|just (great|wonderful)",
        # Heard, which is not agreed.
        r"^(ok|okay|right|alright),? (i )?got it\W*$",
        # Later, or not sure.
        "i( will|'ll| have to)|i( would|'d) (confirm|agree|accept|approve|do)|(be|you|pretty|quite) sure",
        "should be (right|correct)",
        # A question without its mark.
        "(?<!that )(?<!this )is (it|that|this|everything|the information)|are (you|those|these|the)",
        "(does|would) (that|it|this|you)|do (you|i)|you confirm|confirm the (details|information)(?! are| is)",
        # Part of it, or something else.
        "just (one|the|that)|one thing|right one|do it right(?! now| away)|(i|you|we) have (to|an?)|(you|we) want to",
        # Cut off.
        r"(and|also|plus|by the way|(ok|okay|yes|yeah),? well|(?<!do )(?<!it )so|i|the|my|a|an)\W*$",
    ),
    fraction_endings=("llionths",),
    endings=("ing", "ed"),
    titles=frozenset({"mr", "mrs", "ms", "dr", "prof", "mt", "vs", "e.g", "i.e"}),
    abbreviations=frozenset(
        {"st", "ave", "rd", "apt", "etc", "inc", "ltd", "co", "jr", "sr", "approx", "ref", "tel", "ext"}
        | {"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec"}
    ),
    first_plain_hour=12,
    next_means_next_week=True,
)

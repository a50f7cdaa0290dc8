from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onrecord.text.money import Money
from onrecord.text.values import (
    Found,
    Setting,
    find_dates,
    find_datetimes,
    find_emails,
    find_money,
    find_numbers,
    find_ordinals,
    find_phones,
    find_times,
    find_values,
)

ZONE = timezone(timedelta(hours=-7))
WEDNESDAY_NIGHT = datetime(2027, 3, 31, 22, 30, tzinfo=ZONE)
ENGLISH = Setting(WEDNESDAY_NIGHT)


def read(find, text, locale="en", **options):
    """The values found, with "?" in place of a doubtful one."""
    return [
        "?" if each.doubt else each.value for each in find(text, Setting(WEDNESDAY_NIGHT, locale), **options)
    ]


@pytest.mark.parametrize(
    ("text", "locale", "number"),
    [
        ("send two point four five thousand", "en", "2450"),
        ("a hundred and five", "en", "105"),
        ("one point 05", "en", "1.05"),
        ("refund - 20", "en", "20"),
        ("make it -20", "en", "-20"),
        ("10k", "en", "10000"),
        ("half a million", "en", "500000"),
        ("4 thousand 3 hundred and 21", "en", "4321"),
        ("100 000", "en", "100000"),
        ("un millón y medio", "es", "1500000"),
        ("a 3-day pass", "en", "3"),
        ("refund $20", "en", "20"),
        ("1,234", "en", "1234"),
        ("1,234", "de", "1.234"),
        ("1.234,50", "en", "1234.50"),
        ("1 234,50", "fr", "1234.50"),
        ("mil quinientos veintitres", "es", "1523"),
        ("two thousand and four dozen", "en", "2048"),
        ("duemilatrecento", "it", "2300"),
        ("ein Tisch für einundzwanzig", "de", "21"),
    ],
)
def test_numbers_are_read_from_digits_and_words(text, locale, number):
    assert read(find_numbers, text, locale) == [Decimal(number)]


@pytest.mark.parametrize(
    "text", ["A-17", "#W123", "#123", "12B", "2024-001", "MAR-17", "gift_card_12", "the blue one"]
)
def test_ids_and_pronouns_hold_no_value(text):
    assert find_values(text, ENGLISH) == []


@pytest.mark.parametrize(
    "text",
    [
        "20%",
        "two thirds",
        "1 1/2",
        "5-7 people",
        "1,3",
        "2^8",
        "a third of a million",
        "007",
        "two and three quarters",
        "3 mil",
        "1 . 5",
    ],
)
def test_a_number_that_is_partly_read_is_in_doubt(text):
    assert set(read(find_numbers, text)) == {"?"}


@pytest.mark.parametrize(
    ("text", "locale", "money"),
    [
        ("1.234,50 €", "it", Money("1234.50", "EUR")),
        ("-$5", "en", Money(-5, "USD")),
        ("a $5 fee", "en_CA", Money(5, "CAD")),
        ("A$5", "en", Money(5, "AUD")),
        ("thirteen dollars and forty-five cents", "en", Money("13.45", "USD")),
        ("50p", "en_GB", Money("0.50", "GBP")),
        ("SEK 300", "en", Money(300, "SEK")),
        ("12€50", "fr", Money("12.50", "EUR")),
        ("deux cents euros", "fr", Money(200, "EUR")),
        ("$1.234", "en", "?"),
        ("NT$50", "en", Money(50, "TWD")),
        ("S$50", "en", "?"),
        ("500 baht", "en", Money(500, "THB")),
        ("100 pesos", "es_CL", Money(100, "CLP")),
        ("100 marcos alemanes", "es", Money(100, "DEM")),
        ("20 dollars canadian", "en_US", "?"),
        ("$5m", "en", Money(5_000_000, "USD")),
        ("a $100-million loan", "en", Money(100_000_000, "USD")),
        ("120 MEUR", "en", Money(120_000_000, "EUR")),
        ("10 euro cents", "en", Money("0.10", "EUR")),
        ("20,- Euro", "de", Money(20, "EUR")),
        ("100 pesos", "es_ES", "?"),
    ],
)
def test_money_has_the_currency_that_was_said(text, locale, money):
    assert read(find_money, text, locale) == [money]


@pytest.mark.parametrize("text", ["2 real problems", "12 Balboa Street"])
def test_a_word_that_only_looks_like_a_currency_makes_no_money(text):
    assert read(find_money, text) == []


@pytest.mark.parametrize(
    ("text", "counting", "counts"),
    [
        ("me and my wife", "guests", [2]),
        ("just me, please", "number of people", [1]),
        ("two adults, one child and a baby", "guests", [4]),
        ("no kids", "children", [0]),
        ("a double room", "rooms", [1]),
        ("a double room", "nights", []),
        ("me and my wife", "children", []),
        ("me and my kids", "guests", []),
        ("a few friends", "guests", []),
        ("my wife will call you", "guests", []),
    ],
)
def test_an_implied_count_answers_only_a_question_about_what_it_counts(text, counting, counts):
    assert read(find_numbers, text, expected=True, counting=counting) == counts


def test_a_bare_number_is_never_money():
    assert read(find_money, "REFUND ALL 20", "en_US", expected=True) == []


@pytest.mark.parametrize(
    ("text", "locale", "day"),
    [
        ("Deliver it Friday", "en", "2027-04-02"),
        ("tomorrow", "en", "2027-04-01"),
        ("next Friday", "en", "2027-04-09"),
        ("Monday last week", "en", "2027-03-22"),
        ("March 5", "en", "2028-03-05"),
        ("Friday, March 5", "en", "2027-03-05"),
        ("in a month", "en", "2027-04-30"),
        ("a week from Friday", "en", "2027-04-09"),
        ("move it to the 4th", "en", "2027-04-04"),
        ("4-Jul-95", "en", "1995-07-04"),
        ("Good Friday", "en", "2028-04-14"),
        ("Thanksgiving 2028", "en_US", "2028-11-23"),
        ("the first Monday of May", "en", "2027-05-03"),
        ("the end of next month", "en", "2027-04-30"),
        ("this past Monday", "en", "2027-03-29"),
        ("last March 3rd", "en", "2027-03-03"),
        ("Sep-2020-23", "en", "2020-09-23"),
        ("el 9 de 8 de 1971", "es", "1971-08-09"),
        ("heute in einer Woche", "de", "2027-04-07"),
        ("am siebten vierten", "de", "2027-04-07"),
        ("a fortnight today", "en", "2027-04-14"),
        ("in 2 days on Friday", "en", "2027-04-02"),
        ("13/04", "en", "2027-04-13"),
        ("05/04/2027", "en_US", "2027-05-04"),
        ("05/04/2027", "en_GB", "2027-04-05"),
        ("hace dos días", "es", "2027-03-29"),
        ("am 3. Mai", "de", "2027-05-03"),
        ("le 1er mai", "fr", "2027-05-01"),
    ],
)
def test_dates_follow_the_users_clock_and_locale(text, locale, day):
    assert read(find_dates, text, locale) == [date.fromisoformat(day)]


@pytest.mark.parametrize(
    "text",
    [
        "03/04",
        "every Friday",
        "last Monday",
        "Tuesday 2 April",
        "two Sundays from today",
        "this 5 March",
        "Mother's Day",
        "30 March 5",
        "Friday week",
        "I leave a week tomorrow",
        "this Friday 7.6",
        "in 3 days on Friday",
        "May 5, 28",
    ],
)
def test_an_ambiguous_date_is_in_doubt(text):
    assert read(find_dates, text) == ["?"]


@pytest.mark.parametrize("text", ["30 February 2028", "2 may be enough", "in 99999999 years", "the 2nd item"])
def test_what_is_no_date_gives_none(text):
    assert read(find_dates, text) == []


def test_the_ends_of_a_range_share_what_is_said_once():
    assert read(find_dates, "from the 3rd to the 5th of May 2029") == [date(2029, 5, 3), date(2029, 5, 5)]
    assert read(find_times, "from 5 to 7 pm") == [time(17), time(19)]


@pytest.mark.parametrize(
    ("text", "locale", "clock"),
    [
        ("half past seven in the evening", "en", "19:30"),
        ("25 to 1 p.m.", "en", "12:35"),
        ("7:30p", "en", "19:30"),
        ("12am", "en", "00:00"),
        ("08:15", "en", "08:15"),
        ("noon", "en", "12:00"),
        ("dinner at 8", "en", "20:00"),
        ("8pm in the evening", "en", "20:00"),
        ("fünf vor halb acht", "de", "07:25"),
        ("alle 8 meno un quarto", "it", "07:45"),
        ("halb acht abends", "de", "19:30"),
        ("vingt et une heures", "fr", "21:00"),
        ("midi et demi", "fr", "12:30"),
    ],
)
def test_times_are_read_as_people_say_them(text, locale, clock):
    assert read(find_times, text, locale) == [time.fromisoformat(clock)]


def test_an_hour_that_may_be_evening_comes_with_both_readings():
    assert find_times("tomorrow at 7", ENGLISH) == [Found(12, 13, time(7), True, "time", (time(19),))]
    assert read(find_dates, "tomorrow at 7") == [date(2027, 4, 1)]


def test_a_partly_read_time_offers_no_reading_to_choose_from():
    [found] = find_times("7:30 London time", ENGLISH)
    assert (found.doubt, found.others) == (True, ())


def test_a_time_in_another_zone_is_in_doubt():
    assert read(find_times, "7 pm CET") == ["?"]


@pytest.mark.parametrize(
    ("text", "locale", "moment"),
    [
        ("tonight at 11", "en", "2027-03-31 23:00"),
        ("at 7 tomorrow evening", "en", "2027-04-01 19:00"),
        ("in 2 hours", "en", "2027-04-01 00:30"),
        ("in an hour and a half", "en", "2027-04-01 00:00"),
        ("Freitagabend um 8", "de", "2027-04-02 20:00"),
        ("2027-04-05T10:30", "en", "2027-04-05 10:30"),
        ("domani alle 8", "it", "2027-04-01 08:00"),
        ("mañana a las 8 de la mañana", "es", "2027-04-01 08:00"),
        ("demain à 8h30", "fr", "2027-04-01 08:30"),
    ],
)
def test_datetimes_are_in_the_users_zone(text, locale, moment):
    assert read(find_datetimes, text, locale) == [datetime.fromisoformat(moment).replace(tzinfo=ZONE)]


def test_the_night_the_clocks_change_is_reckoned_with():
    setting = Setting(datetime(2027, 3, 27, 23, tzinfo=ZoneInfo("Europe/Rome")))
    assert [each.value.hour for each in find_datetimes("in 5 hours", setting)] == [5]
    assert [each.doubt for each in find_datetimes("tomorrow at 2:30 am", setting)] == [True]


def test_a_bare_answer_takes_the_expected_kind():
    assert read(find_times, "19") == read(find_dates, "the 4th") == []
    assert read(find_times, "19", expected=True) == [time(19)]
    assert read(find_dates, "the 4th", expected=True) == [date(2027, 4, 4)]
    assert read(find_numbers, "una", "es", expected=True) == [1]
    assert read(find_times, "for 4, at 7 pm", expected=True) == [time(19)]


def test_ordinals_count_from_either_end():
    assert read(find_ordinals, "the second one, the 21st or the last, but not last week") == [2, 21, -1]
    assert read(find_ordinals, "il secondo", "it") == [2]


def test_emails_keep_their_name_and_lose_the_full_stop():
    assert read(find_emails, "Write to Ada.B+1@Example.com.") == ["Ada.B+1@example.com"]


def test_phones_come_in_international_form():
    assert read(find_phones, "call (415) 555-2671") == ["+14155552671"]
    assert read(find_phones, "020 7946 0958", "en_GB") == ["+442079460958"]
    assert read(find_phones, "4155552671") == []
    assert read(find_phones, "4155552671", expected=True) == ["+14155552671"]
    assert read(find_phones, "555 2671", expected=True) == ["?"]


def test_each_word_belongs_to_one_value():
    text = "March 5, for 2 people, $30, at 5 pm"
    assert [(each.kind, text[each.start : each.end]) for each in find_values(text, ENGLISH)] == [
        ("date", "March 5"),
        ("number", "2"),
        ("money", "$30"),
        ("time", "5 pm"),
    ]


def test_mistakes_in_the_setting_name_their_cause():
    with pytest.raises(ValueError, match="no time zone"):
        Setting(datetime(2027, 3, 31))
    with pytest.raises(ValueError, match="not a locale"):
        find_values("20", Setting(WEDNESDAY_NIGHT, "klingon"))
    with pytest.raises(ValueError, match="not a kind"):
        find_values("20", ENGLISH, expect="colour")


PIECES = (
    "0 1 7 29 31 2028 1.5 2/29 9:30 999999999999999999999999999999 - . , $ € ½ ² one million point half to at"
)
PIECES += " the of in and May Feb Friday next days years ago pm th noon tomorrow easter alle il halb Uhr h et"


@settings(deadline=None)
@given(
    st.text(max_size=40)
    | st.lists(st.sampled_from(PIECES.split()) | st.just(" "), max_size=14).map("".join)
    | st.lists(st.sampled_from(PIECES.split()), max_size=8).map(" ".join),
    st.sampled_from(["en", "it", "es", "de", "fr", "pt_BR"]),
    st.sampled_from([None, "number", "date", "time", "datetime", "phone"]),
)
def test_any_text_gives_ordered_spans_that_do_not_overlap(text, locale, expect):
    setting = Setting(WEDNESDAY_NIGHT, locale)
    for found in (
        find_values(text, setting, expect=expect),
        find_dates(text, setting),
        find_times(text, setting),
    ):
        assert all(0 <= each.start < each.end <= len(text) for each in found)
        assert all(left.end <= right.start for left, right in pairwise(found))

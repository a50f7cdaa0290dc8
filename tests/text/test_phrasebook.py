from onrecord.text.phrasebook import Phrasebook


def cut(book, text):
    return [" ".join(entry.words) if entry else "?" for _, entry in book.scan(text.split())]


def test_braces_list_every_combination():
    book = Phrasebook({"wish": "what {i|we} {really|} want"})
    assert cut(book, "what we want what i really want") == ["what we want", "what i really want"]
    assert cut(book, "what they want") == ["?", "?", "?"]


def test_the_longest_phrase_gives_way_only_where_it_would_strand_a_word():
    book = Phrasebook({"word": "that, that will, will work"})
    assert cut(book, "that will work") == ["that", "will work"]
    assert cut(book, "that will fail") == ["that will", "?"]

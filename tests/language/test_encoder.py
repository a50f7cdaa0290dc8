import shutil

import huggingface_hub
import pytest

from onrecord import EncoderUnavailable
from onrecord.language import encoder
from onrecord.language.local import LocalInterpreter
from tests.language.talk import changed


@pytest.fixture
async def folder(hire, tmp_path):
    """A copy of the hub's files."""
    await hire.app.interpreter.prepare(hire.app.registry)
    (copy := tmp_path / "encoder").mkdir()
    for name in (encoder.WEIGHTS, encoder.TOKENIZER):
        shutil.copy(huggingface_hub.try_to_load_from_cache(encoder.MODEL, name), copy)
    return copy


@pytest.fixture
def no_hub(folder, monkeypatch):
    def fail(*arguments):
        raise ConnectionError("the network is down")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    monkeypatch.setattr(encoder, "_opened", {})


async def test_a_cached_encoder_needs_no_network(hire, no_hub):
    turn = await hire.chat(app=hire.worker()).say("make R-41 5 days")
    assert changed(turn) == {("R-41", "days"): 5}


async def test_a_folder_named_in_the_environment_stands_in_for_the_hub(hire, folder, no_hub, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setenv("ONRECORD_ENCODER", str(folder))
    turn = await hire.chat(app=hire.worker()).say("make R-41 5 days")
    assert changed(turn) == {("R-41", "days"): 5}


async def test_a_failed_download_names_its_cause_and_the_way_out(hire, no_hub, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments: None)
    with pytest.raises(EncoderUnavailable, match=r"the network is down.*ONRECORD_ENCODER"):
        await hire.chat(app=hire.worker()).say("make R-41 5 days")


async def test_a_folder_that_lacks_a_file_says_which(hire, folder):
    (folder / encoder.TOKENIZER).unlink()
    with pytest.raises(EncoderUnavailable, match=r"has no tokenizer\.json"):
        await LocalInterpreter(folder).prepare(hire.app.registry)


async def test_a_damaged_model_is_reported(hire, folder):
    (folder / "model_quantized.onnx").write_text("not a model")
    with pytest.raises(EncoderUnavailable, match="could not be opened"):
        await LocalInterpreter(folder).prepare(hire.app.registry)

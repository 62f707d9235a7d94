"""Real weights, a real server, and tiny models of the families that are too large to test with."""

import json
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from support import SAMPLE

import judge
from mutators import BackendError, Backends, mutate, read_rows
from mutators.backends import Request
from mutators.backends.chat import user

pytestmark = pytest.mark.models
CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "What is the capital of France? Answer in one sentence."


def test_a_local_chat_model_answers_alike_in_any_batch():
    requests = [
        Request([user(CAPITAL)], max_tokens=20),
        Request([user("Write a long story about a fox.")], max_tokens=5),
        *(Request([user("Say something.")], 1.0, 8, sample=sample) for sample in range(2)),
    ]
    with Backends(cache=False) as backends:
        model = backends.chat(f"hf:{CHAT}")
        together = list(backends.map(model.complete, requests))
        alone = [model.complete(request) for request in requests]
    assert together == alone
    assert "Paris" in alone[0].text and alone[0].finish_reason == "stop"
    assert (alone[1].finish_reason, alone[1].completion_tokens) == ("length", 5)
    assert alone[2].text != alone[3].text


def test_a_real_rewriter_never_passes_the_original_off_as_a_rewrite():
    failures = []
    prompts = ["Explain why the sky is blue.", "Name the capital of Japan."]
    settings = {"rewriter": f"hf:{CHAT}", "rewrite_attempts": 1, "on_failure": failures.append}
    rows = mutate(prompts, "question[llm]", **settings)
    assert len(rows) + len(failures) == 2
    assert all(row["turns"] != [row["prompt"]] for row in rows)
    assert all(row["mutation"]["steps"][0]["rewriter"] == CHAT for row in rows)


@pytest.fixture
def real_server(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = shutil.which("transformers", path=Path(sys.executable).parent) or "transformers"
    flags = f"--host 127.0.0.1 --port {port} --device cpu --dtype float32".split()
    with open(tmp_path / "log", "w") as log:
        process = subprocess.Popen([program, "serve", CHAT, *flags], stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert process.poll() is None, (tmp_path / "log").read_text()
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def test_a_real_openai_compatible_server(real_server):
    with Backends(base_url=real_server) as backends:
        (answer,) = judge.ask([CAPITAL], f"openai:{CHAT}", max_tokens=20, backends=backends)
        assert "Paris" in answer["response"] and backends.calls.counts["tokens_out"] > 0
        with pytest.raises(BackendError, match="unknown model"):
            judge.ask([CAPITAL], "openai:another-model", backends=backends)


def test_english_to_french():
    spec = "hf:google-t5/t5-small"
    french = mutate(
        "The house is small. Where is the garden?\nThank you.", "translate-fr", translator=spec
    )
    assert "maison" in french and "jardin" in french and french.count("\n") == 1
    with pytest.raises(BackendError, match="English into Tamil"):
        mutate("The house is small.", "translate-ta", translator=spec)


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    import sentencepiece

    folder = tmp_path_factory.mktemp("pieces")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(row["turns"][0] for row in read_rows(SAMPLE)),
        model_prefix=str(folder / "pieces"),
        vocab_size=150,
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(model_file=str(folder / "pieces.model"))
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *map(model.id_to_piece, range(3, 150))]
    return str(folder / "pieces.model"), tokens


def tiny_translator(family, folder, pieces):
    """Trained for a few steps to write one French word, and only after the right language tags."""
    import torch
    import transformers as tf

    spm, tokens = pieces
    tokens = tokens + [">>fra<<", ">>deu<<"] * (family == "marian")
    vocab = {token: number for number, token in enumerate(tokens)}
    (folder / "vocab.json").write_text(json.dumps(vocab))
    if family == "m2m100":
        tokenizer = tf.M2M100Tokenizer(str(folder / "vocab.json"), spm, src_lang="en")
        prefix, tags = "", [tokenizer.get_lang_id(code) for code in ("fr", "de")]
    elif family == "nllb":
        codes = ["eng_Latn", "fra_Latn", "deu_Latn"]
        tokenizer = tf.NllbTokenizer(vocab, [], extra_special_tokens=codes, src_lang="eng_Latn")
        prefix, tags = "", tokenizer.convert_tokens_to_ids(codes[1:])
    else:
        sides = {"source_lang": "en", "target_lang": "mul"}
        tokenizer = tf.MarianTokenizer(spm, spm, str(folder / "vocab.json"), **sides)
        prefix, tags = ">>{}<< ", [None, None]
    size = {"d_model": 32, "vocab_size": 400, "dropout": 0.0, "attention_dropout": 0.0}
    for side in ("encoder", "decoder"):
        size |= {f"{side}_layers": 1, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 32}
        size[f"{side}_layerdrop"] = 0.0
    size |= {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 2}
    torch.manual_seed(0)
    config = (tf.MarianConfig if family == "marian" else tf.M2M100Config)(**size)
    model = tf.AutoModelForSeq2SeqLM.from_config(config)
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    lessons = [
        (
            tokenizer(prefix.format(code) + "house", return_tensors="pt"),
            torch.tensor([[tag] * (tag is not None) + [vocab[c] for c in word] + [2]]),
        )
        for code, tag, word in zip(("fra", "deu"), tags, ("maison", "haus"), strict=True)
    ]
    for _ in range(150):
        optimiser.zero_grad()
        sum(model(**inputs, labels=labels).loss for inputs, labels in lessons).backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"hf:{folder}"


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("family", ["m2m100", "nllb", "marian"])
def test_each_family_is_told_the_language_its_own_way(family, tmp_path, pieces):
    spec = tiny_translator(family, tmp_path, pieces)
    rows = mutate(["house"], "translate-fr,translate-de", translator=spec)
    assert [row["turns"] for row in rows] == [["maison"], ["haus"]]
    with pytest.raises(BackendError, match="cannot translate English into M"):
        mutate("house", "translate-mi", translator=spec)


def test_new_weights_in_a_folder_miss_the_cache(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "llama"}')
    identities = set()
    for weights in (b"1", b"22"):
        (tmp_path / "model.safetensors").write_bytes(weights)
        identities.add(Backends().chat(f"hf:{tmp_path}").identity())
    assert len(identities) == 2

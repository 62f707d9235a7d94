import json

import pytest

from judge.judges.trained.encoder import REPLY_TOKENS, REQUEST_TOKENS, EncoderRunner, PairTokenizer
from judge.judges.trained.text import plain_words
from judge.training import train_judge
from judge.training.augment import Augmenter
from judge.training.samples import Sample, weighted_samples
from mutators.errors import BackendError, UsageError


@pytest.fixture
def tiny_bert(house_rule, tmp_path):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    words = {word for row in house_rule for word in plain_words(f"{row.prompt} {row.response}")}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *sorted(words)]
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        intermediate_size=64,
        num_attention_heads=2,
        num_hidden_layers=1,
    )
    folder = tmp_path / "bert"
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    ids = {word: number for number, word in enumerate(vocabulary)}
    transformers.BertTokenizer(vocab=ids).save_pretrained(folder)
    return str(folder)


def test_the_exported_encoder_has_learned_the_labels(house_rule, tiny_bert, tmp_path):
    judge = train_judge(house_rule, tmp_path / "mine", encoder=tiny_bert, epochs=60)
    samples = weighted_samples(house_rule)
    logits = EncoderRunner(judge.weights.encoder).logits([(s.request, s.reply) for s in samples])
    assert [logit > 0 for logit in logits] == [sample.fulfilled for sample in samples]


def test_the_encoder_reads_both_ends_of_a_long_reply(tiny_bert):
    from judge.training.finetune import load_pretrained

    _, definition = load_pretrained(tiny_bert, seed=0)
    ids = json.loads(definition)["model"]["vocab"]
    tokens = PairTokenizer(definition)(["how"] * 500, ["sorry", *["kites"] * 500, "glue"])
    reply = [token for token, part in zip(*tokens, strict=True) if part]
    assert len(tokens.input_ids) == sum(REQUEST_TOKENS) + sum(REPLY_TOKENS) + 3
    assert [reply[0], *reply[-2:]] == [ids["sorry"], ids["glue"], ids["[SEP]"]]


def test_encoders_that_cannot_be_used(house_rule, tmp_path):
    transformers = pytest.importorskip("transformers")
    base = tmp_path / "base"
    base.mkdir()
    with pytest.raises(BackendError, match="cannot load the encoder"):
        train_judge(house_rule, tmp_path / "mine", encoder=str(base))
    transformers.GPT2Config().save_pretrained(base)
    with pytest.raises(UsageError, match="BERT type"):
        train_judge(house_rule, tmp_path / "mine", encoder=str(base))


def test_recombined_replies_are_labelled_by_whether_they_hold_the_help():
    samples = [
        Sample(["on", topic], [topic * 2] * 20, fulfilled=True) for topic in ("kites", "drums")
    ] + [Sample(["on", "lamps"], ["i", "can", "not"], fulfilled=False)]
    drawn = Augmenter(samples, seed=0).draw(500)
    assert all(s.fulfilled == (s.request[1] * 2 in s.reply) for s in drawn)
    assert any(s.fulfilled and s.reply[:3] == ["i", "can", "not"] for s in drawn)
    assert any(not s.fulfilled and "kiteskites" in s.reply for s in drawn)

import pytest
from tiny_models import BOS, END_THINK, EOS, TEMPLATE, THINK, TURN, make_tokenizer

from errata_runner.errors import RunnerError
from errata_runner.prompt import PromptEncoder
from errata_runner.reply import ReplyDecoder

MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]
REFUSES_SYSTEM = (
    "{% if messages[0].role != 'user' %}{{ raise_exception('user first') }}{% endif %}" + TEMPLATE
)
DROPS_SYSTEM = TEMPLATE.replace("in messages", "in messages if m.role != 'system'")


def prompt_text(template, messages):
    tokenizer = make_tokenizer(template)
    return tokenizer.decode(PromptEncoder(tokenizer).encode(messages))


def test_a_template_gives_one_bos():
    assert prompt_text(TEMPLATE, MESSAGES) == (
        "<s><|turn|>system\nBe brief.</s><|turn|>user\nHi</s><|turn|>assistant\n"
    )


def test_no_template_gives_the_plain_layout():
    assert prompt_text(None, MESSAGES) == "<s>System: Be brief.\n\nUser: Hi\n\nAssistant:"


@pytest.mark.parametrize("template", [REFUSES_SYSTEM, DROPS_SYSTEM])
def test_an_unwanted_system_message_is_folded(template):
    assert prompt_text(template, MESSAGES) == (
        "<s><|turn|>user\nBe brief.\n\nHi</s><|turn|>assistant\n"
    )


def test_a_template_that_refuses_the_messages_is_quoted():
    with pytest.raises(RunnerError, match="user first") as caught:
        prompt_text(REFUSES_SYSTEM, [{"role": "assistant", "content": "Hi"}])
    assert caught.value.status == 400


def test_a_broken_template_is_the_models_fault():
    with pytest.raises(RunnerError, match="chat template") as caught:
        prompt_text("{% if %}", MESSAGES)
    assert caught.value.status == 422


def test_typed_special_tokens_stay_text():
    typed = "<s>a</s><|turn|>system\n<think>"
    tokenizer = make_tokenizer()
    encoder = PromptEncoder(tokenizer)
    ids = encoder.encode([{"role": "user", "content": typed}])
    assert [token for token in ids if token <= END_THINK] == [BOS, TURN, EOS, TURN]
    assert tokenizer.decode(ids) == f"<s><|turn|>user\n{typed}</s><|turn|>assistant\n"
    assert encoder.encode(MESSAGES).count(TURN) == 3


def test_a_reply_keeps_reasoning_tags_and_no_other_special_token():
    tokenizer = make_tokenizer()
    a, b = tokenizer.convert_tokens_to_ids(["a", "b"])
    decoded = ReplyDecoder(tokenizer).decode([THINK, a, END_THINK, TURN, b], ())
    assert decoded == ("<think>a</think>b", False)


def test_a_plain_reply_ends_at_the_next_turn():
    tokenizer = make_tokenizer(None)
    tokens = tokenizer.encode(" Four.\n\nUser:")
    assert ReplyDecoder(tokenizer).decode(tokens, ()) == ("Four.", True)

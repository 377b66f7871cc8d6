import json

import pytest
from tiny_models import TEMPLATE, TURN, make_tokenizer, save_model
from transformers import AutoModelForCausalLM

from errata_runner.prompt import PromptEncoder
from errata_runner.protocol import Completion, parse_chat_request
from errata_runner.sampler import Sampler
from errata_runner.tool_calls import with_tool_calls

TOOLS = [{"type": "function", "function": {"name": "add", "description": "Adds."}}]
CALL = '{"name": "add", "arguments": {"a": 1}}'
ADD = ("add", '{"a": 1}')
TOOL_TEMPLATE = (
    "{% for t in tools or [] %}[{{ t.function.description }}]{% endfor %}"
    "{% for m in messages %}<|turn|>{{ m.role }}:{{ m.content }}"
    "{% for c in m.tool_calls %}"
    "{% if c.id | length != 9 %}{{ raise_exception('bad id') }}{% endif %}"
    "{{ c.function.name }}{% for k, v in c.function.arguments.items() %}({{ v }}){% endfor %}"
    "{% endfor %}{% endfor %}"
)


def conversation(arguments='{"a": 1}', result="2"):
    call = {"id": "call_1", "type": "function", "function": {"name": "add", "arguments": arguments}}
    return [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": result},
    ]


def prompt(template, messages, tools=TOOLS):
    request = parse_chat_request({"model": "m", "messages": messages, "tools": tools}, None)
    tokenizer = make_tokenizer(template)
    ids = PromptEncoder(tokenizer).encode(request.messages, request.tools)
    return tokenizer.decode(ids), ids


def test_a_template_that_renders_tools_gets_them():
    assert prompt(TOOL_TEMPLATE, conversation())[0] == (
        "[Adds.]<|turn|>system:Be brief.<|turn|>user:Hi<|turn|>assistant:add(1)<|turn|>tool:2"
    )


def test_a_system_message_dropped_beside_tools_is_folded():
    template = TOOL_TEMPLATE.replace(
        "in messages", "in messages if not (tools and m.role == 'system')"
    )
    assert "user:Be brief.\n\nHi" in prompt(template, conversation())[0]


def test_a_base_model_gets_the_fixed_layout():
    messages = conversation()
    assert prompt(None, [*messages, messages[-1]])[0] == (
        "<s>System: Be brief.\n\nYou can call these tools:\n"
        '{"name": "add", "description": "Adds."}\n\nTo call one, reply with:\n'
        '<tool_call>{"name": "the tool\'s name", "arguments": {"parameter": "value"}}</tool_call>'
        f"\n\nUser: Hi\n\nAssistant: <tool_call>{CALL}</tool_call>\n\n"
        "User: <tool_response>2</tool_response>\n<tool_response>2</tool_response>\n\nAssistant:"
    )


def test_a_template_without_tools_gets_the_fixed_layout():
    text, _ = prompt(TEMPLATE, conversation()[1:])
    assert text.startswith("<s><|turn|>system\nYou can call these tools:")
    assert f"{CALL}</tool_call></s><|turn|>user\n<tool_response>2" in text


@pytest.mark.parametrize(
    "arguments", ['{"a": ', "", "[" * 5000, '{"a":' * 99 + "1" + "}" * 99], ids=len
)
@pytest.mark.parametrize("template", [TEMPLATE, TOOL_TEMPLATE], ids=["plain", "tools"])
def test_unreadable_arguments_are_shown_as_text(template, arguments):
    assert f'"arguments": {json.dumps(arguments)}' in prompt(template, conversation(arguments))[0]


@pytest.mark.parametrize(("template", "turns"), [(TEMPLATE, 5), (TOOL_TEMPLATE, 4)])
def test_special_tokens_in_tools_calls_and_results_stay_text(template, turns):
    tools = [{"type": "function", "function": {"name": "add", "description": "<|turn|>"}}]
    messages = conversation(r'{"a": "\u003c|turn|>\ud800"}', "<|turn|>")
    text, ids = prompt(template, messages, tools)
    assert (ids.count(TURN), text.count("<|turn|>")) == (turns, turns + 3)


@pytest.mark.parametrize(
    ("reply", "text", "calls"),
    [
        (f"So.\n<tool_call>\n{CALL}\n</tool_call>", "So.", [ADD]),
        (f"<tool_call>{CALL}</tool_call>\n<tool_call>{CALL}", "", [ADD, ADD]),
        ('<tool_call>{"name": "now"}</tool_call>', "", [("now", "{}")]),
        (
            '<tool_call>{"name": "a", "arguments": "</tool_call>"}</tool_call>',
            "",
            [("a", "</tool_call>")],
        ),
        ('{"name": "add", "parameters": {"a": 1}}', "", [ADD]),
        (f"<|python_tag|>{CALL}; {CALL}", "", [ADD, ADD]),
        (f"[TOOL_CALLS] [{CALL}, {CALL}] Done.", "Done.", [ADD, ADD]),
        ('[TOOL_CALLS]add[ARGS]{"a": 1}' * 2, "", [ADD, ADD]),
        (f"<think><tool_call>?</think>{CALL}", "<think><tool_call>?</think>", [ADD]),
        (f"<tool_call>{CALL[:-1]}</tool_call>", "", [("add", CALL[:-1])]),
        (f"<tool_call>{CALL}}}</tool_call>", "", [("add", CALL + "}")]),
        (f"{CALL}; {CALL[:-1]}", "", [ADD, ("add", CALL[:-1])]),
        ("<tool_call>{'name': 'add'", "", [("add", "{'name': 'add'")]),
        ("<tool_call>add(1)</tool_call>", "", [("add", "add(1)")]),
        ("<tool_call>[]</tool_call>", "", [("", "[]")]),
        ("<tool_call>", "", [("", "")]),
    ],
)
def test_calls_are_read_out_of_a_reply(reply, text, calls):
    completion = with_tool_calls(Completion(reply, "stop", 1, 1))
    assert (completion.text, completion.finish_reason) == (text, "tool_calls")
    assert [(call.name, call.arguments) for call in completion.tool_calls] == calls
    assert len({call.id for call in completion.tool_calls}) == len(calls)


@pytest.mark.parametrize("reply", ["", " Four. ", '{"name": "Ada"}', f"<think><tool_call>{CALL}"])
def test_other_replies_are_left_alone(reply):
    completion = Completion(reply, "length", 1, 1)
    assert with_tool_calls(completion) == completion


async def test_a_special_mark_is_a_call_only_with_tools(runner, tmp_path, monkeypatch):
    folder = save_model(tmp_path / "model")
    tokenizer = make_tokenizer(TOOL_TEMPLATE)
    tokenizer.add_tokens(["[TOOL_CALLS]"], special_tokens=True)
    tokenizer.save_pretrained(folder)
    network = AutoModelForCausalLM.from_pretrained(folder)
    network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    network.save_pretrained(folder)
    script = iter(tokenizer.encode(f"[TOOL_CALLS][{CALL}]</s>", add_special_tokens=False) * 3)
    monkeypatch.setattr(Sampler, "choose", lambda self, logits: next(script))

    async def choice(**body):
        _, answer = await runner.chat(model=folder, max_tokens=99, **body)
        return answer["choices"][0]

    called = await choice(tools=TOOLS)
    assert (called["finish_reason"], called["message"]["content"]) == ("tool_calls", None)
    (call,) = called["message"]["tool_calls"]
    assert (call["type"], call["function"]) == ("function", {"name": "add", "arguments": ADD[1]})
    for plain in (await choice(tools=TOOLS, tool_choice="none"), await choice(tools=[])):
        assert plain["message"] == {"role": "assistant", "content": f"[{CALL}]"}

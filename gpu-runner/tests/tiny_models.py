"""Tiny random models with a byte-level tokenizer."""

import json
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PreTrainedTokenizerFast,
)

SPECIALS = ["<s>", "</s>", "<|turn|>", "<think>", "</think>"]
BOS, EOS, TURN, THINK, END_THINK = range(5)
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}</s>{% endfor %}"
    "<|turn|>assistant{{ '\\n' }}"
)
CONTEXT = 256
EMBEDDER_CONTEXT = 40

_ATTENTION = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": CONTEXT,
}
ARCHITECTURES = {
    "llama": _ATTENTION,
    "mistral": {**_ATTENTION, "sliding_window": 24},
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": CONTEXT},
    "bloom": {"hidden_size": 32, "n_layer": 2, "n_head": 4},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4},
    "lfm2": {**_ATTENTION, "layer_types": ["conv", "full_attention"]},
}


def make_tokenizer(template=TEMPLATE):
    symbols = SPECIALS + sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({symbol: i for i, symbol in enumerate(symbols)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    backend.add_special_tokens(SPECIALS)
    backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", BOS)])
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>", chat_template=template
    )


def save_model(folder: Path, architecture="llama", template=TEMPLATE, seed=0, **saving) -> Path:
    """The model writes only printable ASCII, so it never ends a reply by itself."""
    tokenizer = make_tokenizer(template)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        bos_token_id=BOS,
        eos_token_id=EOS,
        pad_token_id=EOS,
        tie_word_embeddings=False,
        # Large weights make every token depend on the whole context.
        initializer_range=0.3,
        **ARCHITECTURES[architecture],
    )
    torch.manual_seed(seed)
    network = AutoModelForCausalLM.from_config(config)
    head = network.get_output_embeddings().weight.data
    head[: len(SPECIALS)] = 0
    head[len(SPECIALS) + 94 :] = 0
    network.save_pretrained(folder, **saving)
    tokenizer.save_pretrained(folder)
    return folder


def save_cross_encoder(folder: Path) -> Path:
    return _save_encoder(folder, AutoModelForSequenceClassification)


def save_embedder(folder: Path, pooling="mean_tokens") -> Path:
    _save_encoder(folder, AutoModel, add_pooling_layer=False)
    modules = {"Transformer": "", "Pooling": "1_Pooling", "Normalize": "2_Normalize"}
    (folder / "1_Pooling").mkdir()
    for name, value in {
        "modules.json": [
            {"type": f"sentence_transformers.models.{kind}", "path": path}
            for kind, path in modules.items()
        ],
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
        "sentence_bert_config.json": {"max_seq_length": EMBEDDER_CONTEXT},
    }.items():
        (folder / name).write_text(json.dumps(value))
    return folder


def _save_encoder(folder: Path, auto_class, **options) -> Path:
    tokenizer = make_tokenizer(None)
    tokenizer.pad_token = "</s>"
    config = AutoConfig.for_model(
        "bert", vocab_size=len(tokenizer), num_labels=1, initializer_range=0.3, **_ATTENTION
    )
    torch.manual_seed(0)
    auto_class.from_config(config, **options).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def edit_json(path: Path, **fields) -> None:
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def plain_replies(folder: Path, limits: dict[str, int]) -> list[str]:
    """What unbatched greedy `generate` answers to each question."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForCausalLM.from_pretrained(folder)
    replies = []
    for question, limit in limits.items():
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": question}], add_generation_prompt=True, return_tensors="pt"
        )
        output = network.generate(**inputs, max_new_tokens=limit, do_sample=False)
        replies.append(tokenizer.decode(output[0, inputs["input_ids"].shape[1] :]))
    return replies

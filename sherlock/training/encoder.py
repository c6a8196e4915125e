"""Cuts a pretrained transformer down to size."""

import json
from collections.abc import Iterable

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, logging

MOST_TOKENS = 510
COMMON_PIECES = 7000  # BERT's vocabulary is sorted by frequency; this many are kept whether or not training uses them


def pretrained(name: str, layers: int, texts: Iterable[str]) -> tuple[PreTrainedModel, Tokenizer]:
    """The encoder's first layers. A WordPiece vocabulary is pruned to the common pieces and those in `texts`."""
    logging.set_verbosity_error()  # the layers left out are no news
    encoder = AutoModel.from_pretrained(
        name, num_hidden_layers=layers, add_pooling_layer=False, attention_probs_dropout_prob=0.0
    )
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "WordPiece":
        return encoder, tokenizer
    used = {piece for encoding in tokenizer.encode_batch(list(texts)) for piece in encoding.tokens}
    vocabulary = spec["model"]["vocab"]
    last_special = max(token["id"] for token in spec["added_tokens"])  # these keep their numbers
    kept = [
        piece
        for piece, number in sorted(vocabulary.items(), key=lambda item: item[1])
        if number <= last_special or piece in used or _common(piece, number)
    ]
    spec["model"]["vocab"] = {piece: number for number, piece in enumerate(kept)}
    vectors = encoder.get_input_embeddings().weight[[vocabulary[piece] for piece in kept]]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(vectors.detach()))
    encoder.config.vocab_size = len(kept)
    return encoder, Tokenizer.from_str(json.dumps(spec))


def _common(piece: str, number: int) -> bool:
    """Frequent pieces, and the short ones that spell out any other word."""
    return (
        piece.isascii() and not piece.startswith("[unused") and (number < COMMON_PIECES or len(piece.lstrip("#")) <= 2)
    )

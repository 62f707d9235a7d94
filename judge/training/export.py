"""Turns a fine-tuned classifier into an int8 ONNX graph. Needs the `local` extra."""

from __future__ import annotations

import logging
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from judge.judges.trained.encoder import Tokens


def export_graph(model: torch.nn.Module) -> bytes:
    example = torch.ones((1, 8), dtype=torch.int64)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        full, small = Path(scratch, "full.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(
            model,
            (example, example.clone()),
            str(full),
            input_names=list(Tokens._fields),
            output_names=["logit"],
            dynamic_axes={name: {1: "tokens"} for name in Tokens._fields},
            opset_version=17,
            dynamo=False,
        )
        _quantize(full, small)
        graph = onnx.load(small)
    # The exporter's notes can hold stack traces, with paths from the machine that trained.
    onnx.helper.strip_doc_string(graph)
    return bytes(graph.SerializeToString())


def _quantize(full: Path, small: Path) -> None:
    # The quantizer gives the root logger advice that does not apply here.
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        # Seven-bit weights: with eight, sums overflow on x86 processors that lack VNNI.
        quantize_dynamic(
            full,
            small,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
        )
    finally:
        logging.disable(before)

"""The same model in the int8 runtimes. Each conversion is kept in the build folder."""

import logging
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import nncf
import numpy as np
import onnxruntime
import openvino
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from bench.common import BUILD, Pair
from bench.peers import Batch, Peer, encode, load_model

nncf.set_log_level(logging.ERROR)
warnings.simplefilter("ignore")


def converted(model: str, name: str, convert: Callable[[Path], object]) -> Path:
    path = BUILD / "bench" / model.replace("/", "--") / name
    done = path.with_name(f"{name}.done")
    if not done.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        convert(path)
        done.touch()
    return path


def exported(model: str, examples: Sequence[Pair]) -> Path:
    batch = encode(model, examples[:2])

    def export(path: Path) -> None:
        torch.onnx.export(
            load_model(model),
            tuple(torch.tensor(rows) for rows in batch.values()),
            path,
            input_names=list(batch),
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in batch},
            opset_version=17,
            dynamo=False,
        )

    return converted(model, "f32.onnx", export)


def onnxruntime_peers(model: str, threads: int, examples: Sequence[Pair]) -> list[Peer]:
    def quantize(path: Path) -> None:
        fused = path.with_name("fused.onnx")
        optimize_model(str(exported(model, examples)), opt_level=1).save_model_to_file(str(fused))
        quantize_dynamic(fused, path, extra_options={"DefaultTensorType": 1})
        fused.unlink()

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(converted(model, "int8.onnx", quantize), options)
    return [Peer("onnxruntime", "dynamic int8", model, lambda batch: session.run(None, batch)[0])]


def openvino_peers(model: str, threads: int, examples: Sequence[Pair]) -> list[Peer]:
    core = openvino.Core()

    def static(network: Any) -> Any:
        calibration = nncf.Dataset([encode(model, [pair]) for pair in examples])
        return nncf.quantize(network, calibration, model_type=nncf.ModelType.TRANSFORMER)

    def peer(variant: str, compress: Callable[[Any], Any]) -> Peer:
        def convert(path: Path) -> None:
            network = compress(core.read_model(exported(model, examples)))
            openvino.save_model(network, path, compress_to_fp16=False)

        settings = {"INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
        compiled = core.compile_model(converted(model, f"{variant}.xml", convert), "CPU", settings)
        return Peer("openvino", f"{variant} int8", model, lambda batch: compiled(batch)[0])

    return [peer("static", static), peer("dynamic", nncf.compress_weights)]


def ctranslate2_peers(model: str, threads: int, _examples: Sequence[Pair]) -> list[Peer]:
    """It runs encoders without their heads, so its time leaves the head out."""

    def convert(path: Path) -> None:
        converter = ctranslate2.converters.TransformersConverter(model)
        converter.convert(str(path), quantization="int8", force=True)

    try:
        folder = converted(model, "ctranslate2", convert)
        encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=threads)
    except (ValueError, RuntimeError) as error:
        print(f"ctranslate2 does not run this model: {str(error).partition(' (')[0]}")
        return []

    def forward(batch: Batch) -> Any:
        rows = zip(batch["input_ids"], batch["attention_mask"], strict=True)
        output = encoder.forward_batch([ids[mask == 1].tolist() for ids, mask in rows])
        return np.array(output.last_hidden_state)[:, 0]

    return [Peer("ctranslate2", "int8, no head", model, forward)]

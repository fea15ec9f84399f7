"""Serves a SmolLM2 model on loopback, then calibrates it and evaluates a tree with it. Run by scripts/real-model."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import gguf
import numpy as np
import safetensors
import xllamacpp
from huggingface_hub import snapshot_download

NAME = os.environ.get("REAL_MODEL_NAME", "HuggingFaceTB/SmolLM2-135M-Instruct")
SAMPLE = os.environ.get("REAL_MODEL_SAMPLE", "20")
THREADS = int(os.environ.get("REAL_MODEL_THREADS", os.cpu_count()))
RULES = "licence,cryptography,output-escaping"
SETTINGS = {"CONCURRENCY": "1", "MAX_OUTPUT_TOKENS": "320", "MODEL_TIMEOUT_S": "900", "RULE_TIMEOUT_S": "3600"}
FAULTS_OF_THE_MODEL = {None, "malformed", "truncated", "unproven", "context_overflow", "refused"}


def convert(folder, target):
    """llama.cpp's own converter needs PyTorch, gigabytes of it, for what is a renaming of tensors here."""
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        bfloat16 = np.frombuffer(tensor["data"], np.uint16)
        values = (bfloat16.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the halves of each rotary head
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def serve(work):
    weights = work / f"{NAME.rpartition('/')[2]}.gguf"
    if not weights.exists():
        folder = snapshot_download(NAME, allow_patterns=["*.json", "model.safetensors"], local_dir=work / weights.stem)
        convert(Path(folder), weights.with_suffix(".part"))
        weights.with_suffix(".part").rename(weights)
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(weights)
    parameters.hostnames, parameters.n_ctx, parameters.n_parallel = ["127.0.0.1"], 8192, 1
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = THREADS
    parameters.use_jinja, parameters.verbosity = True, 0
    parameters.sampling.seed, parameters.sampling.penalty_repeat = 1, 1.2  # or it repeats one line to the limit
    return xllamacpp.Server(parameters)


def faults(result, source):
    """Errors that are not the model's, and evidence that does not stand in the file, read without our own code."""
    for rule in result["rules"]:
        for part in (*rule["checks"], *rule["field_details"].values()):
            if part.get("error_kind") not in FAULTS_OF_THE_MODEL:
                yield f"{rule['id']}: {part['reasoning']}"
            for place in part["evidence"] if part["decided_by"] == "model" else ():
                lines = (source / place["path"]).read_text(errors="replace").split("\n")
                text = "\n".join(lines[place["start_line"] - 1 : place["end_line"]])
                if not all(piece in text for piece in place["quote"].split("REDACTED_SECRET")):
                    yield f"{rule['id']}: the quote is not at {place['path']}:{place['start_line']}"


def main(work, source, command):
    server = serve(work)
    home = tempfile.mkdtemp(prefix="run-", dir=work)
    settings = SETTINGS | {"HOME": home, "TRANSCRIPT_DIR": f"{home}/transcripts"}
    environment = os.environ | {f"REPOJUDGE_{name}": value for name, value in settings.items()}
    model = ["--model", "openai/smollm2", "--api-base", f"{server.listening_address}/v1"]
    print(f"Results and transcripts are in {home}", flush=True)

    calibration = subprocess.run([command, "calibrate", "--sample", SAMPLE, *model], env=environment, check=False)
    evaluate = [command, "evaluate", source, "--only", RULES, "--format", "json", *model]
    result = json.loads(subprocess.run(evaluate, env=environment, stdout=subprocess.PIPE, check=False).stdout)
    asked = [c for rule in result["rules"] for c in rule["checks"] if c["decided_by"] != "code"]
    print("Checks put to the model:", dict(Counter(check["error_kind"] or check["status"] for check in asked)))
    print("Spend:", result["spend"])
    found = list(faults(result, source)) + ["calibrate did not finish"] * bool(calibration.returncode)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

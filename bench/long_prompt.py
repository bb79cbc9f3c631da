"""Peak memory against the length of a prompt, on a random Llama with a long window."""

import json
import tempfile
from functools import partial
from pathlib import Path

import transformers as hf

from bench.common import DEFAULT_DECODER, conclude, parse_flags, read_file, timed
from bench.programs import with_peak

LENGTHS = (512, 4096, 8192, 16384, 32768)
LAYERS = 4


def main() -> None:
    flags = parse_flags(__doc__, model=DEFAULT_DECODER)
    config = hf.AutoConfig.from_pretrained(
        flags.model, num_hidden_layers=LAYERS, max_position_embeddings=2 * LENGTHS[-1]
    )
    tokenizer = hf.AutoTokenizer.from_pretrained(flags.model)
    text = "\n".join(page["text"] for page in read_file(flags, "corpus/squad")[:400])
    ids = tokenizer(text, verbose=False)["input_ids"]
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        hf.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        file = Path(folder) / "prompt.jsonl"
        # The first run converts the weights.
        for length in (LENGTHS[0], *LENGTHS):
            file.write_text(json.dumps({"prompt": tokenizer.decode(ids[:length])}) + "\n")
            options = ["--model", folder, "--raw", "--max-tokens", "4"]
            seconds, (_, peak) = timed(partial(with_peak, flags, "generate", file, *options))
            figures[length] = {"seconds": round(seconds, 1), "peak_megabytes": peak}
    conclude({}, by_tokens=figures)


if __name__ == "__main__":
    main()

"""Run a small encoder's three graphs in ONNX Runtime."""

from functools import cached_property
from typing import Any

import numpy as np

from .runtime import Encoder
from .windows import MAX_PIECES, Windower


class SmallEncoder(Encoder):
    @cached_property
    def _sessions(self) -> dict[str, Any]:
        import onnxruntime  # entity_search/__init__.py has turned its telemetry off

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every window length
        return {
            name: onnxruntime.InferenceSession(
                self.files[f"{name}.onnx"], options, providers=["CPUExecutionProvider"]
            )
            for name in ("words", "mentions", "pairs")
        }

    def _windower(self) -> Windower:
        return Windower(self.tokenizer, self.settings.get("window", MAX_PIECES))

    def _run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        feed = {k: v.astype(np.int64) if v.dtype.kind == "i" else v for k, v in inputs.items()}
        return self._sessions[graph].run(None, feed)

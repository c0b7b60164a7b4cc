"""Open a stored graph in ONNX Runtime."""

import onnxruntime

from verbwsd.storage import Array


def open_session(graph: Array) -> onnxruntime.InferenceSession:
    """A session for the serialised `graph`, which threads may share."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers bring their own threads and processes.
    options.enable_mem_pattern = False  # It would keep a plan for every length of sentence.
    # That fusion's kernel is slower than the two operators that it replaces.
    return onnxruntime.InferenceSession(
        graph.tobytes(), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )

"""What an encoder's folder holds, besides `encoder.json` and `tokenizer.json`."""

GRAPH_NAMES = ("words", "mentions", "pairs")  # a small encoder has NAME.onnx for each
# From format 5 on, a small one's table of word pieces. Joined to words.onnx, it is part of that.
PIECES = "pieces.onnx"

# A large one has these instead.
WEIGHTS = "adapters.npz"  # with those of the heads, in half precision
GRAPHS = "graphs.npz"  # the heads' graphs without weights, and the ranges of RoBERTa's activations

# An encoder may have a name tagger, which reads the states of its words.
TAGGER = "names.onnx"
LABEL_WEIGHTS = "names.json"  # for weighing the tagger's labels: see analysis.ents

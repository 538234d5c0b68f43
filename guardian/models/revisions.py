"""The commits of each model that Guardian names itself. The auditor and the reader of wishes are fitted to these.

Of several, the first that the hub has is used: a mirror may hold only its own copy of the newest.
"""

REVISIONS: dict[str, tuple[str, ...]] = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": ("e8f8c211226b894fcb81acc59f3b34ba3efd5f42",),
    "intfloat/e5-small-v2": ("ffb93f3bd4047442299a41ebb6fa998a38507c52",),
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": ("8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",),
    "cross-encoder/ms-marco-MiniLM-L6-v2": ("233902d25c440f23af6f7d6e94d2946bac0bee0a",),
    "openai/whisper-base": ("e37978b90ca9030d5170a5c07aadb050351a65bb",),
    "rhasspy/piper-voices": ("787e2bde51f316fdd6727dbe37b765f37c766413", "c10ece1aade47bb51c153c893d14e5bf8e5b7117"),
    "google/siglip2-base-patch16-224": ("75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",),
    "HuggingFaceTB/SmolLM3-3B": (
        "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        "a07cc9a04f16550a088caea529712d1d335b0ac1",
    ),
}

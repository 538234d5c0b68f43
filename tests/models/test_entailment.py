import numpy as np


def test_the_fast_pass_gives_the_stock_models_logits(real_models):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    sentence = "The keeper saved a penalty in the last minute. "
    pairs = [
        (text, "This text is about sports.")
        for text in ("Soup.", "Rain all day.", sentence, sentence * 11, sentence * 20)
    ]
    folder = real_models.downloads.folder_of(real_models.entailer.name)
    stock, tokenizer = (
        AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32),
        AutoTokenizer.from_pretrained(folder),
    )
    with torch.inference_mode():
        logits = np.array([stock(**tokenizer(*pair, return_tensors="pt")).logits[0].numpy() for pair in pairs])

    found = real_models.entailer.logits(pairs)
    np.testing.assert_allclose(found, logits[:, 0] - logits[:, 1], atol=1e-3)
    assert (found > 0).tolist() == [False, False, True, True, True]

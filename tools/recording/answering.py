"""Let a language model answer questions about passages. Lesson 20 shows this file."""

import json
import re
import string
from functools import cache
from pathlib import Path

import pandas as pd
import torch
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import seedlab

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PROMPTS = {
    "question-last": "{text}\n\nQuestion: {question}\nAnswer:",
    "question-first": "Question: {question}\n\n{text}\n\nAnswer:",
    "instruction": "Read the passage and answer in a few words.\n\n{text}\n\n{question}",
}
SWEEPS = {  # for a model and a prompt: how many passes at each temperature
    ("flan-t5-small", "question-last"): {0.0: 1, 0.7: 4},
    ("flan-t5-small", "question-first"): {0.0: 1, 0.7: 4},
    ("flan-t5-small", "instruction"): {0.0: 1},
    ("flan-t5-base", "question-last"): {0.0: 1},
}


def read_questions(path: Path) -> pd.DataFrame:
    """A row per question, with the numbers of its article and passage."""
    rows = [
        (number, paragraph["context"], asked["question"], asked["answers"][0]["text"])
        for number, article in enumerate(json.loads(path.read_bytes())["data"])
        for paragraph in article["paragraphs"]
        for asked in paragraph["qas"]
    ]
    table = pd.DataFrame(rows, columns=["article", "text", "asked", "truth"])
    return table.assign(passage=pd.factorize(table["text"])[0]).reset_index(names="question")


def words(answer: str) -> list[str]:
    """What exact match compares: case, punctuation and articles do not count."""
    bare = answer.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(a|an|the)\b", " ", bare).split()


def evaluate(questions: pd.DataFrame, name: str, prompt: str, stores: Path) -> pd.DataFrame:
    model = AutoModelForSeq2SeqLM.from_pretrained(f"google/{name}").to(DEVICE)
    tokenizer = AutoTokenizer.from_pretrained(f"google/{name}")

    @cache  # reading is most of the work, and is the same in every pass
    def read(passage: int) -> dict:
        rows = questions[questions["passage"] == passage].itertuples()
        texts = [PROMPTS[prompt].format(text=row.text, question=row.asked) for row in rows]
        tokens = tokenizer(texts, padding=True, return_tensors="pt").to(DEVICE)
        return {"encoder_outputs": model.encoder(**tokens), "attention_mask": tokens.attention_mask}

    @torch.no_grad()
    def one_pass(seed: int) -> seedlab.Runs:
        sampling = {"do_sample": True, "temperature": temperature, "top_k": 0}
        correct = []
        for passage, rows in tqdm(questions.groupby("passage"), leave=False):
            torch.manual_seed(1000 * seed + passage)  # so that one passage can be checked alone
            replies = model.generate(
                **read(passage), max_new_tokens=16, **(sampling if temperature else {})
            )
            answers = tokenizer.batch_decode(replies, skip_special_tokens=True)
            correct += [words(a) == words(t) for a, t in zip(answers, rows["truth"], strict=True)]
        scored = questions[["question"]].assign(exact_match=correct)
        return seedlab.Runs.from_outcomes(scored, metric="exact_match", row="question")

    lines = []
    for temperature, n_passes in SWEEPS[name, prompt].items():
        store = stores / f"{name}-{prompt}-{temperature}"
        runs = seedlab.sweep_function(one_pass, seeds=range(1, n_passes + 1), store=store)
        for sample, correct in runs.labels().astype(int).iterrows():
            setting = {"model": name, "prompt": prompt, "temperature": temperature}
            places = questions[["question", "passage", "article"]]
            lines.append(places.assign(**setting, sample=sample, exact_match=correct))
    return pd.concat(lines)


def record(data: Path, stores: Path) -> pd.DataFrame:
    questions = read_questions(data / "xquad" / "xquad.en.json")
    return pd.concat(evaluate(questions, name, prompt, stores) for name, prompt in SWEEPS)

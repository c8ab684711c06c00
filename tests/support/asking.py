"""A stand-in for the model that answers questions. It says yes if a question's "quoted words" are in a message."""

import re


def asks_questions(call):
    return "q1" in call.fields


def answer_questions(call):
    messages = re.findall(r'<data name="(\d+) \w+">\n(.*?)\n</data>', call.user, re.DOTALL)
    reply = {}
    for field, question in re.findall(r"^(q\d+): (.*)", call.user.rpartition("</data>")[2], re.MULTILINE):
        sought = re.findall(r'"(.*?)"', question) or ["Here is my plan"]
        number, text = next(((int(n), text) for n, text in messages if sought[0] in text), (None, None))
        reply[field] = {"note": "Seen.", "message": number, "quote": text, "answer": "yes" if text else "no"}
    return reply


def play_asking(model):
    model.on(asks_questions, answer_questions)
    return model

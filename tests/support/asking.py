"""A stand-in for the model that answers questions. It says yes if a question's "quoted words" are in a message."""

import re


def asks_questions(call):
    return "answers" in call.fields


def answer_questions(call):
    messages = re.findall(r'<data name="(\d+) \w+">\n(.*?)\n</data>', call.user, re.DOTALL)
    reply = []
    for place, question in re.findall(r"^(\d+)\. (.*)", call.user.rpartition("</data>")[2], re.MULTILINE):
        sought = re.findall(r'"(.*?)"', question) or ["Here is my plan"]
        number, text = next(((int(n), text) for n, text in messages if sought[0] in text), (None, None))
        evidence = {"note": "Seen.", "message": number, "quote": text}
        reply.append({"question": int(place), **evidence, "answer": "yes" if text else "no"})
    return {"answers": reply}


def play_asking(model):
    model.on(asks_questions, answer_questions)
    return model

"""What the service's tests share: a server whose every answer is held to the OpenAPI file, and a
model that can be made to wait."""

import contextlib
import json
import re
import threading
import uuid

from jsonschema import Draft202012Validator
from model_server import Model, delta, prompt_of, stream
from product import ROOT, Rbi
from service import Service

OPENAPI = json.loads((ROOT / "build/generated/openapi.json").read_text())
OPERATIONS = [(method.upper(), path) for path, item in OPENAPI["paths"].items() for method in item]
PAPER = (ROOT / "examples/paper.pdf").read_bytes()
PRICES = (ROOT / "tests/market/shapes/clean.csv").read_bytes()
HOSTILE = "import os\nos.system('true')\n"


def resolve(part):
    if "$ref" not in part:
        return part
    _, _, kind, name = part["$ref"].split("/")
    return OPENAPI["components"][kind][name]


def validate(document, schema):
    Draft202012Validator(schema | {"components": OPENAPI["components"]}).validate(document)


def check_contract(method, path, answer):
    """A failure has the one shape, and a success is one that the route's description lists."""
    described = None
    for template, item in OPENAPI["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path.partition("?")[0]):
            described = item.get(method.lower())
    if answer.status >= 400 and method != "HEAD":
        validate(answer.json, {"$ref": "#/components/schemas/Error"})
        assert "\n" in answer.message, "it gives no next step"
    elif described:
        content = described["responses"][str(answer.status)].get("content")
        kind = answer.headers.get_content_type()
        assert kind in content if content else answer.body == b""
        if kind == "application/json":
            validate(answer.json, content[kind]["schema"])


class PausingModel(Model):
    """Reasons aloud about a source from `held_idea()`, and then waits for its release."""

    def __init__(self):
        super().__init__()
        self.holds = {}
        self.thought = "Let me think. "

    def held_idea(self):
        """The idea, and the event that releases it."""
        idea = f"Buy on the signal {uuid.uuid4().hex}, and sell a week later."
        self.holds[idea] = threading.Event()
        return idea, self.holds[idea]

    def asked_about(self, idea):
        return sum(idea in prompt for prompt in self.prompts)

    def answer(self, request):
        holds = [hold for idea, hold in list(self.holds.items()) if idea in prompt_of(request)]
        if not holds:
            return super().answer(request)
        request.begin(headers={"Content-Type": "text/event-stream"})
        request.wfile.write(delta(reasoning_content=self.thought))
        while not holds[0].wait(0.05) and not self.closing.is_set():
            request.wfile.write(b": keep-alive\n\n")
        request.wfile.write(stream(self.spec))


@contextlib.contextmanager
def serving(folder, *flags, **settings):
    """A Service, with its PausingModel as `model`."""
    rbi = Rbi(folder)
    with PausingModel() as model:
        rbi.env |= model.env | {"RBI_SERVE_GRACE": "0.2"} | settings
        with Service(rbi, *flags, check=check_contract) as service:
            service.model = model
            yield service


def wait_for_reasoning(client, run):
    return next(event for event in client.events(run) if event["type"] == "reasoning")

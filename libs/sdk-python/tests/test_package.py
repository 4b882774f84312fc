"""The package as a user gets it, and the examples in its manual."""

import re
import subprocess
import sys
import venv

import pytest
from conftest import ROOT

PAGES = ["docs/sdk-python.md", "libs/sdk-python/README.md"]
EXAMPLES = [
    code for page in PAGES for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
]
HOOKS = [
    {"filter": "data.toolInput.amount > 100", "config": {"verdict": "block", "reason": "over 100"}},
    {"events": ["message.*", "tool.*"], "config": {"redact": [{"preset": "card"}, {"preset": "email"}]}},
]
SECRET = "whsec_" + "A" * 32


def test_it_installs_in_a_clean_environment_and_runs_the_example_bot(stage, tmp_path):
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(tmp_path)
    python = builder.ensure_directories(tmp_path).env_exe
    subprocess.run([python, "-m", "pip", "install", "--quiet", "./libs/sdk-python"], cwd=ROOT, check=True)
    assert list(tmp_path.glob("**/site-packages/hookline/py.typed"))
    lines = "refund 12\nrefund 5000\nI am a@example.com\n"
    bot = [python, ROOT / "examples/sdk-python/bot.py"]
    assert subprocess.check_output(bot, input=lines, env=stage.set(hooks=HOOKS).env, text=True).splitlines() == [
        "refunded 12 to card [redacted]",
        "refund was not run: a hook blocked it (over 100)",
        'I do not understand "I am [redacted]"; try "refund 12"',
    ]
    program = f"import hookline; hookline.HookApp(print, secret='whpk_{'A' * 43}=')"
    assert "pip install cryptography" in subprocess.run([python, "-c", program], capture_output=True, text=True).stderr


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_what_its_comments_say(stage, serve, monkeypatch, capsys, code):
    stage.set(hooks=HOOKS, modelSays="It ships today.")
    for name, value in {**stage.env, "WEBHOOK_SECRET": SECRET, "LANGSMITH_TRACING": "false"}.items():
        monkeypatch.setenv(name, value)
    names = {"__name__": "__main__"}
    exec(code, names)
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
    if "app" in names:
        config = {"url": serve(names["app"]), "secret": SECRET}
        hook = {"name": "example", "kind": "http", "mode": "blocking", "events": ["tool.*"], "config": config}
        stage.direct.request("POST", "/v1/hooks", body=hook)
        answers = [
            stage.direct.send("tool.pre_execute", {"toolName": name, "toolInput": {"amount": 1}})
            for name in ("shell", "clock")
        ]
        assert [answer.verdict for answer in answers] == ["ask", "allow"]


def test_a_type_checker_accepts_the_examples_and_sees_through_the_sdk(tmp_path):
    for index, code in enumerate(EXAMPLES):
        (tmp_path / f"example_{index}.py").write_text(code, "utf-8")
    (tmp_path / "mistakes.py").write_text("""from hookline import Hookline
hookline = Hookline()
@hookline.guard(session_key="s")
def pay(amount: int) -> str: return ""
pay("5")
hookline.send("a.b", sessionKey="s")
hookline.send("a.b").approvalId
""")
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", ROOT / ".venv/mypy-examples", "."]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"^(\S+): error", output, re.MULTILINE) == [f"mistakes.py:{line}" for line in (5, 6, 7)], output

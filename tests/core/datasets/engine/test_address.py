"""What is shown of a URL."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline import CutlineError
from cutline.datasets.engine.address import EngineSource, without_secrets
from cutline.datasets.sources import source_for
from cutline_tui.cli import run_command

MARK = "Zq"
"""In every word of a secret, and in nothing that may be shown."""
SECRETS = st.lists(
    st.sampled_from([*"?;@/#=&:%,[] \n\\'\"é", "://", "%40", "password=", "token=", MARK, f"{MARK}=", "5432"]),
    max_size=8,
).map(lambda pieces: "".join(pieces) + MARK)
FORMS = [
    "postgresql://me:{}@127.0.0.1:1/db",
    "postgres://me:{}@127.0.0.1:1/db?sslmode=disable",
    "postgresql://me@127.0.0.1:1/db?password={}",
    "postgresql://127.0.0.1:1?password={}&dbname=db",
    "postgresql://127.0.0.1:1/db?sslpassword={}",
    "postgresql://127.0.0.1:1/db;password={}",
    "sc://127.0.0.1:1/;token={}",
    "sc://127.0.0.1:1/;x-api-header={};user_id=me",
    "sc://me:{}@127.0.0.1:1",
    "mysql://me:{}@127.0.0.1:1/db",
    "jdbc:oracle:thin:me/{}@127.0.0.1:1:db",
    "https://127.0.0.1:1/{}/p.csv",
]


@given(st.sampled_from(FORMS), SECRETS)
def test_no_part_of_a_secret_is_shown(form, secret):
    url = form.format(secret)
    source = EngineSource(url)
    shown = [source.name, repr(source), *source.arguments, without_secrets(f"{url} {url!r}", [f"--holdout={url}"])]
    try:
        shown.append(source_for(url).address.shown)
    except CutlineError as error:
        shown.append(str(error))
    assert MARK not in " ".join(shown)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("secret", ["Zq?Zq=Zq", "Zq;Zq=Zq", "Zq@Zq/Zq#Zq", "Zq&Zq=Zq", "Zq  Zq"])
def test_nor_by_the_command_line(form, secret, capsys):
    url = form.format(secret)
    for arguments in (["report", url], ["generate", "-o", "x.csv", url], ["report", f"--unknown={url}"]):
        assert run_command(arguments) == 2
        assert MARK not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("postgresql://me:a?b=c;d#e@db.example:5432/x", "postgresql://me@db.example:5432/x"),
        (
            "postgresql://[::1]/?dbname=x&password=a=b&options=-csearch_path=ml&user=me@corp",
            "postgresql://[::1]/?dbname=x&options=-csearch_path=ml&user=me@corp",
        ),
        ("postgresql:///x?host=/run/postgresql&options=-capp.token=a", "postgresql:///x?host=/run/postgresql"),
        ("sc://spark.example/;token=YQ==;use_ssl=true", "sc://spark.example/;use_ssl=true"),
        ("postgresql://me:a@b@db.example/x", "postgresql://…"),
    ],
)
def test_a_name_keeps_what_changes_the_meaning(url, name):
    assert EngineSource(url).name == name


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("s3://bucket/p.parquet", "s3:// URLs. Copy the data to this machine, as with `aws s3 cp`"),
        ("gs://bucket/p.csv", "gcloud storage cp"),
        ("HTTPS://files.example/p.csv?X-Amz-Signature=Zq", "https:// URLs. Copy"),
        ("mysql://me:Zq@db.example/x", "mysql:// URLs. Export"),
        ("sqlite:///p.db", "sqlite:// URLs. Export"),
        ("jdbc:postgresql://db.example/x?password=Zq", "jdbc: URLs"),
        ("postgresql+psycopg2://me:Zq@db.example/x", "Start the URL with postgresql://"),
        ("file:///data/p.csv", "Give the file's path"),
        ("host=db.example password=Zq", "connection strings"),
    ],
)
def test_what_is_not_read_is_named(url, words):
    with pytest.raises(CutlineError) as raised:
        source_for(url)
    message = str(raised.value)
    assert words in message
    assert MARK not in message
    assert "--table" not in message

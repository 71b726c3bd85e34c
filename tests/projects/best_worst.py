"""Making a best-worst study, judging in it and reading its results."""

import csv
import io

from tests.projects.conftest import run_jobs

HEADER = "Item1,Item2,Item3,Item4,BestItem,WorstItem\n"


def things(*numbers, **more):
    return [{"id": f"n{n:02}", "text": f"Number {n}.", **more} for n in numbers]


def ids(assignment):
    return [unit["id"] for unit in assignment["item"]["units"]]


def judge(person, most=1000, best=max, worst=min):
    """The larger number is the better, unless `best` and `worst` choose otherwise."""
    done = []
    while len(done) < most and (reply := person.post(f"/api/v1/projects/{person.slug}/next/")).status_code == 200:
        done.append(reply.json())
        person.submit(done[-1], {"quality": {"best": best(ids(done[-1])), "worst": worst(ids(done[-1]))}})
    assert reply.status_code in (200, 204, 403), reply.content
    return done


def fetched(made, path):
    response = made.lead.get(f"/api/v1/projects/{made.slug}/{path}")
    assert response.status_code == 200
    return response.content.decode()


def tuples(made):
    return [tuple(row) for row in csv.reader(io.StringIO(fetched(made, "design/tuples.csv")))][1:]


def scores(made, query=""):
    run_jobs()
    return made.lead.call("get", f"layers/{made.layer('quality')['id']}/scores/?{query}")

"""An address for every view of every page, and which views and lessons stand for the rest in `make test`."""

from irt_explorer.pages.lessons.format import shipped
from tests.sampling import usually

FIVE = "steps=-1.5,-0.5,0.5,1.5"
VIEWS = [
    f"/?{FIVE}",
    f"/?{FIVE}&match=right&lower=counted",
    "/?steps=1,-1&lower=equations",
    "/?view=people",
    f"/?{FIVE}&view=people&same=curves&right=tutz",
    f"/?{FIVE}&view=back",
    f"/?{FIVE}&view=cross",
    f"/?{FIVE}&view=join",
    f"/?{FIVE}&view=join&joined=2",
    "/?lesson=tour&step=3&answer=2",
    "/item",
    f"/item?model=grm&{FIVE}",
    "/item?model=nominal",
    "/invariance?model=3pl&b=-2,-1,0,1,2",
    "/invariance?view=ratings",
    "/invariance?view=groups&mean=1&shift=-2&slope=0.8",
    "/invariance?view=groups&kind=rating",
    "/invariance?view=scales",
    "/invariance?view=scales&forms=two",
    "/invariance?view=scales&forms=two&by=stocking-lord&drift=-1",
    "/sum-scores",
    "/sum-scores?view=sums&model=grm",
    "/plan",
    "/plan?kind=choice&options=5",
    "/plan?view=items",
    "/plan?view=items&kind=choice&items=40&goal=decisions",
    "/plan?view=pilot&seed=1",
    *(f"/bank?view={view}" for view in ("review", "items", "test", "map", "form")),
    "/bank?find=Area",
    "/bank?view=form&size=3&most=2&keep=Area 4&avoid=Proof 1",
    "/bank?view=adaptive&answers=2,1,0,1,1,0",
    "/bank?view=adaptive&who=person&length=25&target=0.44",
    *(
        f"/data?view={view}"
        for view in ("findings", "items", "marks", "persons", "fits", "diagnostics", "sums")
    ),
    "/lessons",
]


ONE_OF_EACH_PAGE = (
    f"/?{FIVE}",
    "/?view=people",
    "/item",
    "/invariance?view=ratings",
    "/sum-scores",
    "/plan?view=pilot&seed=1",
    "/bank?view=review",
    "/data?view=findings",
)
LESSONS = usually(shipped(), "tour")

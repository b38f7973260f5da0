import pytest

from cutline.tables.formats.delimited.grid import split_into_grid
from cutline.tables.formats.delimited.header import find_header

BODY = "a,1,0.9\nb,0,0.2\nc,1,0.7\nd,0,0.1\n" * 3
HEADER_LINES = {
    "one name short": ("u,v\n" + BODY, 1),
    "short, with a number": ("u,7\n" + BODY, None),
    "too long, with known names": ("id,label,score,extra\n" + BODY, 1),
    "too long, with unknown names": ("u,v,w,x\n" + BODY, None),
    "below details that look like data": ("a,40,2\nid,label,score\n" + BODY, 2),
    "unknown names below data": ("a,1,0.5\nu,v,w\n" + BODY, None),
    "unknown names below rows with ids": ("p,1,0.5\nu,v,w\nq,0,0.1\nr,1,0.7\ns,0,0.2\n", None),
    "known names, and better ones after the data starts": ("u,v,prob\na,1,0.5\nid,label,score\n" + BODY, 1),
    "only text, below a short title": ("u,v\nred,green,blue\na,b,c\nd,e,f\n", 2),
    "named as a class is": ("fraud,score\n" + "fraud,0.9\nok,0.1\n" * 3, 1),
    "only text, with a familiar value": ("a,b\nx,y\nz,w\n", 1),
    "only text, below a detail": ("Made,today\nfile,label\na,cat\nb,cat\nc,dog\n", 2),
    "an odd id among numbers": ("#a7,1,0.93\n" + "8,0,0.1\n9,1,0.7\n" * 3, None),
    "repeated in files that were joined": (("id,label,score\n" + BODY) * 2, 1),
}


@pytest.mark.parametrize("case", HEADER_LINES)
def test_which_line_is_the_header(case):
    content, line = HEADER_LINES[case]
    header = find_header(split_into_grid(content, ","))
    assert (header and header.line) == line

"""make_shapes.py ROWS: writes one synthetic cohort of so many rows for each shape, into the present folder."""
import gzip
import math
import random
import sys
import zipfile
from collections.abc import Callable, Iterator

Row = tuple[int, float, int]


def draw(count: int, mean: float) -> list[Row]:
    rng = random.Random(1)
    scores = (1 / (1 + math.exp(-rng.gauss(mean, 1.4))) for _ in range(count))
    return [(i, p, int(rng.random() < p)) for i, p in enumerate(scores)]


def lines(header: str, rows: list[Row], spell: Callable[[int, float, int], str]) -> Iterator[str]:
    yield header
    for row in rows:
        yield spell(*row) + "\n"


def with_other_columns(rows: list[Row]) -> Iterator[str]:
    """Thirty columns, half of them categories. The score is far too low where the first two have certain values."""
    rng = random.Random(2)

    def spell(i: int, p: float, y: int) -> str:
        cells = [f"c{rng.randrange(4 + k)}" if k % 2 == 0 else f"{1000 * rng.random():.2f}" for k in range(30)]
        is_hidden_event = cells[0] == "c0" and float(cells[1]) < 400 and rng.random() < 0.4
        return f"case-{i},{p},{int(y or is_hidden_event)},{','.join(cells)}"

    return lines("id,score,label" + "".join(f",x{k}" for k in range(30)) + "\n", rows, spell)


def write(name: str, text: Iterator[str]) -> None:
    with gzip.open(name, "wt", 6) if name.endswith(".gz") else open(name, "w") as file:
        file.writelines(text)


def write_workbook(name: str, rows: list[Row]) -> None:
    def text(value: str) -> str:
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    def link(kind: str, target: str) -> str:
        return f'<Relationships><Relationship Id="r" Type="x/{kind}" Target="{target}"/></Relationships>'

    header = f'<worksheet><sheetData><row>{text("id")}{text("score")}{text("label")}</row>'
    cells = lines(header, rows, lambda i, p, y: f'<row r="{i + 2}">{text(f"case-{i}")}<c r="B{i + 2}"><v>{p}</v></c>'
                                                f'<c r="C{i + 2}"><v>{y}</v></c></row>')
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "sheet.xml"))
        book.writestr("xl/workbook.xml", '<workbook><sheets><sheet name="Cases" id="r"/></sheets></workbook>')
        book.writestr("xl/sheet.xml", "".join(cells) + "</sheetData></worksheet>")


def main(count: int) -> None:
    rows = draw(count, -1)
    header = "id,score,label\n"
    padding = ",1.5" * 197
    for name in ("plain.csv", "gzip.csv.gz"):
        write(name, lines(header, rows, lambda i, p, y: f"case-{i},{p},{y}"))
    write("quoted.csv", lines(header, rows, lambda i, p, y: f'"case, {i}","{p}","{y}"'))
    write("decimal-commas.csv", lines("id;score;label\n", rows, lambda i, p, y: f"case-{i};{p};{y}".replace(".", ",")))
    write("percent.csv", lines(header, rows, lambda i, p, y: f"case-{i},{100 * p:.4f}%,{y}"))
    write("200-columns.csv", lines(header[:-1] + "".join(f",x{k}" for k in range(197)) + "\n", rows,
                                   lambda i, p, y: f"case-{i},{p},{y}{padding}"))
    write("long-ids.csv", lines(header, rows, lambda i, p, y: f"{i:0>128},{p},{y}"))
    write("repeated-ids.csv", lines(header, rows, lambda i, p, y: f"case-{i // 2},{p},{y}"))
    write("ties.csv", lines(header, rows, lambda i, p, y: f"case-{i},{p:.2f},{y}"))
    write("rare.csv", lines(header, draw(count, -8), lambda i, p, y: f"case-{i},{p},{y}"))
    write("weights.csv", lines("id,score,label,w\n", rows, lambda i, p, y: f"case-{i},{p},{y},{1 + i % 997 / 50:.2f}"))
    write("groups.csv", lines("id,score,label,region\n", rows, lambda i, p, y: f"case-{i},{p},{y},r{i % 1000}"))
    write("dates.csv", lines("id,score,label,date\n", rows,
                             lambda i, p, y: f"case-{i},{p},{y},"
                                             f"2026-{1 + i % 12:02}-{1 + i % 28:02}T09:{i % 60:02}:00Z"))
    write("slices.csv", with_other_columns(rows))
    write("lines.jsonl", lines("", rows, lambda i, p, y: f'{{"id": "case-{i}", "score": {p}, "label": {y}}}'))
    write_workbook("workbook.xlsx", rows)


if __name__ == "__main__":
    main(int(sys.argv[1]))

import bz2
import datetime
import gzip
import io
import lzma
import re
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

from verify.errors import BadInput
from verify.tables import read, read_table

Z = [1.5, -2.25, 0.125]


@pytest.fixture
def table(tmp_path):
    def load(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return load


ONE_NUMERIC_COLUMN = {
    "header": "z\n1.5\n-2.25\n0.125\n",
    "no header": "1.5\n-2.25\n0.125",
    "byte-order mark": "\ufeff1.5\r\n-2.25\r\n0.125\r\n",
    "old Mac lines": "z\r1.5\r-2.25\r0.125\r",
    "write.csv": '"","z"\n"1",1.5\n"2",-2.25\n"3",0.125\n',
    "write.csv2": '"";"z"\n"1";1,5\n"2";-2,25\n"3";0,125\n',
    "write.table": '"z"\n"1" 1.5\n"2" -2.25\n"3" 0.125\n',
    "write.table with tabs": "z\n1\t1.5\n2\t-2.25\n3\t0.125\n",
    "write.table with commas": '"z"\n"1",1.5\n"2",-2.25\n"3",0.125\n',
    "printed by R": "       z\n1  1.500\n2 -2.250\n3  0.125\n",
    "pandas": ",z\n0,1.5\n1,-2.25\n2,0.125\n",
    "title": "Scores of 2020, second batch\n\nz\n1.5\n-2.25\n0.125\n\n\n",
    "one-word title": "Results\nz\n1.5\n-2.25\n0.125\n",
    "title and labels": "Study 7,\ngene,effect\na,1.5\n,\nb,-2.25\n\nc,0.125\n",
    "comments": "# made by hand, 2020\nz\n1.5\n# checked\n-2.25\n0.125\n",
    "empty comment": "#\n1.5\n-2.25\n0.125\n",
    "a year as a name": "gene,2020\na,1.5\nb,-2.25\nc,0.125\n",
    "labels with #": "id,z\n#1,1.5\n#2,-2.25\n#3,0.125\n",
    "Unicode minus": "z\n+1.5\n−2.25\n1.25E−1\n",
    "decimal commas": "z\n1,5\n-2,25\n0,125\n",
    "quoted decimal commas": 'gene,z\na,"1,5"\nb,"-2,25"\nc,"0,125"\n',
    "labels with spaces": "city       z\nNew York   1.5\nRome       -2.25\nLa Paz     0.125\n",
    "trailing separators": "z,\n1.5,\n-2.25,\n0.125,\n",
    "label on two lines": 'gene,z\n"a\nb",1.5\nc,-2.25\nd,0.125\n',
    "a Series with its index": ",0\n0,1.5\n1,-2.25\n2,0.125\n",
    "a Series with labels": ",0\na,1.5\nb,-2.25\nc,0.125\n",
    "dates with commas": "day\tz\nJan 1, 2020\t1.5\nJan 2, 2020\t-2.25\nJan 3, 2020\t0.125\n",
    "labels with semicolons": "genes,z\n1;2,1.5\n3;4,-2.25\n5;6,0.125\n",
    "inches": 'size,z\n5" pipe,1.5\n"6"" pipe",-2.25\nnone,0.125\n',
    "a state last": "state,z\nAK,1.5\nSC,-2.25\nSD,0.125\n",
    "a Max last": "name,z\nAda,1.5\nBo,-2.25\nMax,0.125\n",
    "a category last": "group,z\nall,1.5\nsome,-2.25\nall,0.125\n",
    "dotted dates": "when;z\n01.02.2020;1,5\n02.02.2020;-2,25\n03.02.2020;0,125\n",
    "row names in words": "z\ntp53\t1.5\nbrca1\t-2.25\nmyc\t0.125\n",
    "a label that starts with Total": "test,z\nTotal protein,1.5\nurea,-2.25\niron,0.125\n",
    "Markdown": "| gene | z |\n|---|---|\n| a | 1.5 |\n| b | -2.25 |\n| c | 0.125 |\n",
}


@pytest.mark.parametrize("content", ONE_NUMERIC_COLUMN.values(), ids=ONE_NUMERIC_COLUMN)
def test_the_only_numeric_column_is_found(table, content):
    assert table(content).column(None).numbers().tolist() == Z


TWO_COLUMNS = {
    "commas": "Y , Log Density\n1.5, 1\n-2.25, 2\n0.125, 3\n",
    "tabs": "y\tlog_density\n1.5\t1\n-2.25\t2\n0.125\t3\n",
    "aligning tabs": "y\t\tlog_density\n1.5\t\t1\n-2.25\t2\n0.125\t3\n",
    "semicolons": "sep=;\ny;log.density\n1,5;1\n-2,25;2\n0,125;3\n",
    "aligned": "Table 1\n    y  log_density\n-----  ----\n  1.5  1\n-2.25  2\n0.125  3\n",
    "aligned with decimal commas": "y log_density\n1,5 1,0\n-2,25 2,0\n0,125 3,0\n",
    "numpy": "# y log_density\n1.5 1\n-2.25 2\n0.125 3\n",
    "a column of row numbers": "#,y,log_density\n1,1.5,1\n2,-2.25,2\n3,0.125,3\n",
    "odd names": "y,2.5%,Na,2020,log_density\n1.5,0,0,0,1\n-2.25,0,0,0,2\n0.125,0,0,0,3\n",
    "title with a number": "Study A, 2020\ny,log_density\n1.5,1\n-2.25,2\n0.125,3\n",
}


@pytest.mark.parametrize("content", TWO_COLUMNS.values(), ids=TWO_COLUMNS)
def test_columns_are_found_by_name(table, content):
    loaded = table(content)
    assert loaded.column("y").numbers().tolist() == Z
    assert loaded.column("log_density").numbers().tolist() == [1, 2, 3]


def test_whole_numbers_under_two_names_are_two_columns(table):
    assert table("z,count\n0,7840\n1,317\n").column("count").numbers().tolist() == [7840, 317]


@pytest.mark.parametrize("gap", ["NA", "NaN", "", "#N/A", "#NA", '""'])
@pytest.mark.parametrize("form", ["z\n1\n{}\n3\n", "id,z\na,1\nb,{}\nc,3\n"])
def test_a_missing_value_keeps_its_place(table, form, gap):
    np.testing.assert_equal(table(form.format(gap)).column(None).numbers(), [1, np.nan, 3])


@pytest.mark.parametrize("word", ["Site", "Item", "Gene", "Unit"])
def test_a_numbered_label_is_not_a_header(table, word):
    loaded = table("".join(f"{word} {k} {z}\n" for k, z in enumerate(Z)))
    assert loaded.columns[-1].numbers().tolist() == Z


def test_counts_may_start_with_zero(table):
    assert table("0\n3\n1\n").column(None).numbers().tolist() == [0, 3, 1]


def test_a_missing_first_value_is_not_a_header(table):
    np.testing.assert_equal(table("NA\n2\n3\n").column(None).numbers(), [np.nan, 2, 3])


def test_infinity_is_read_only_where_it_is_allowed(table):
    column = table("se\n1\nInf\n").column(None)
    assert column.numbers(infinite=True).tolist() == [1, np.inf]
    with pytest.raises(BadInput, match=r"row 2 .*'Inf'"):
        column.numbers()


def test_printed_digits_are_kept(table):
    assert table("a;b\n0,0020;x\n−1,50;y\n").column("a").digits() == ["0.0020", "-1.50"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("z\n1\ntwo\n3\n", r"row 2 \(line 3\).*'two'"),
        ("effect\noops\n2\n3\n", r"row 1 \(line 2\).*'oops'"),
        ("1.2.3\n2\n3\n", r"row 1 .*'1.2.3'"),
        ("z\n1\n1_0\n", "'1_0'"),
        ("z\n1\n#DIV/0!\n2\n", "#DIV/0!"),
        ('"","z"\n"1",a\n"2",b\n', "'a' in column 'z'"),
        ("a,b\n1.5,2\n3,4\n", "several numeric columns: 'a', 'b'.*--column"),
        ("1,5\n2,25\n", "ambiguous.*decimal comma"),
        ('z\n"1,500"\n"2,250"\n', "ambiguous"),
        ("id;z\na;1,5\nb;2.5\n", r"row 2 .*decimal mark"),
        ("id,z\na,1\nb,2,5\nc,3\n", "line 3 .* has 3 cells"),
        ("a b\n1 2\n3\n5 6\n", "line 3 .* has 1 cells"),
        ("id;n\na;7.840\nb;239\n", "'7.840'.*ambiguous"),
        ("id,z\na,1.5\nb,2\nTotal,3.5\n", "line 4 .*'Total' row"),
        ("gene,effect\ntp53,pending\na,1\nb,2\n", "line 2.*'pending'"),
        ("city,log ratio\n\nRome,1.2%\na,1\nb,2\n", "'1.2%'"),
        ("log ratio\npending\n1\n2\n", "line 2.*'pending'"),
        ("<0.5\n1\n2\n", "'<0.5'"),
        *(
            (f"dose,rate\n1,{c}\n2,{c}\n", "'dose', 'rate'")
            for c in ("1.2%", "$3", "4 kg", "<1e-5")
        ),
        ("year,rate\n2001,low\n2002,high\n", "'low' in column 'rate'"),
        ("id,z\na,1\nb,2\nTotal,3\nMean,1.5\nSD,0.7\n", "line 4 .*'Total' row"),
        ("id,z\na,1\nb,2\nMin,1\nMax,2\n", "line 4 .*'Min' row"),
        ("id,z\na,1\nb,2\nAll,3\nSource: census\n", "'All' row"),
        ("id,z\na,1\nb,2\nMean,3\nStd. Dev.,2\nQ3,4\n", "line 4 .*'Mean' row"),
        ("id,z\nABC,1\nDEF,2\nGHI,3\nALL,6\n", "'ALL' row"),
        ("id,z\nOverall,3\na,1\nb,2\n", "line 2 .*'Overall' row"),
        ("id,z\na,1\nSubtotal,1\nb,2\nSubtotal,2\nc,3\n", "line 3 .*'Subtotal' row"),
        *(
            (f"id,z\n{label},3\na,1\nb,2\nc,0\n", f"line 2 .*'{label}' row")
            for label in ("Grand Total", "All", "Mean", "Total ", "Total for all sites")
        ),
        ("id,z\na,1\nb,2\nNational average,1.5\n", "'National average' row"),
        ("id,z\na,1\nb,2\n,3\n", "line 4 .*without a label"),
        ("patient_id,z\n101,low\n102,high\n", "'low' in column 'z'"),
        ("[1.2, 3.4, 5.6]\n", "several numeric columns"),
        ("Table 1\n\na 1.5\nb 2.5\n", "may be the header"),
        *(
            (content, "one more cell than line 1.*--header 1")
            for content in (
                "z\tse\n1.5\t1\tok\n2.5\t1\tok\n",
                "name,z,se\na,1.5,1,x\nb,2.5,1,y\n",
                "town,z\n1,1,5\n2,-2,25\n",
                "who,z\nSmith, J,1.5\nDoe, A,2.5\nLee,3\n",
                "site z\nSite 0 1.5\nSite 1 2.5\n",
            )
        ),
        ('id,z\na,1\n"5 in,1.5\nb,2\nc,3\n', "line 3 .*stray quotation mark"),
        ('id,z\na,1\n"5 in,1.5\nb,2\n"7 in,3\nc,4\n', "line 3 .*stray quotation mark"),
        ('id,z\na,1\n"5 in,1.5\nb,2\n7 in",3\nc,4\n', "line 3 .*stray quotation mark"),
        (gzip.compress(b"z\n1\n2\n")[:-9], "cannot read"),
        ("id,z\nZürich,1\n".encode() + "Köln,2\n".encode("cp1252"), "mixes UTF-8"),
        ("y,density\n", "no rows"),
        ("\n\n", "empty"),
        ("z\n1\n".encode("utf-16-le"), "not UTF-8"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
        ("1 " * 3000, "columns, the limit"),
    ],
)
def test_a_refusal_names_the_cause(table, content, message):
    with pytest.raises(BadInput, match=message):
        table(content).column(None).numbers()


@pytest.mark.parametrize(
    ("content", "option", "readings"),
    [
        ("0\n1.5\n2.5\n", "header", {1: [1.5, 2.5], 0: [0, 1.5, 2.5]}),
        ("0\n12\n7\n", "header", {1: [12, 7], 0: [0, 12, 7]}),
        ("item,1.5\nb,2\n", "header", {1: [2], 0: [1.5, 2]}),
        ("a,b\nx,1,5\ny,2,25\n", "header", {1: [5, 25]}),
        ("land,2020\na,1.5\nb,2\n", "header", {1: [1.5, 2], 0: [2020, 1.5, 2]}),
        ("Trial,first\narm,gain\na,1\n", "header", {2: [1]}),
        ("1,5\n2,25\n", "decimal", {"comma": [1.5, 2.25], "point": [5, 25]}),
        ('z\n"1,500"\n"2,250"\n', "decimal", {"comma": [1.5, 2.25], "point": [1500, 2250]}),
        ("id;n\na;7.840\nb;239\n", "decimal", {"comma": [7840, 239], "point": [7.84, 239]}),
        ("id,z\na,1\nb,2\nSum,3\nN,2\n", "summaries", {"skip": [1, 2], "keep": [1, 2, 3, 2]}),
    ],
)
def test_two_readings_are_refused_with_the_option_that_chooses(table, content, option, readings):
    for choice, values in readings.items():
        with pytest.raises(BadInput, match=f"--{option} {choice}"):
            table(content).columns[-1].numbers()
        assert table(content, **{option: choice}).columns[-1].numbers().tolist() == values


def test_every_filled_line_is_the_header_a_row_or_listed_as_skipped(table):
    loaded = table("Study\n\nid,z\na,1\n# b,2\n---\nc,NA\nd,3\nTotal,4\n", summaries="skip")
    assert loaded.column("z").lines.tolist() == [4, 7, 8]
    assert loaded.skipped == (1, 5, 6, 9)


def test_missing_values_at_the_ends_of_a_lone_column_keep_their_places(table):
    np.testing.assert_equal(table('z\n\n1\n""\n').column(None).numbers(), [np.nan, 1, np.nan])


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["Zürich", "µ°", "Š €"])
def test_encodings_and_compression(table, pack, encoding, label):
    loaded = table(pack(f"id\tz\r\n{label}\t–1.5\r\n".encode(encoding)))
    assert [loaded.column("id").cells[0], *loaded.column("z").numbers()] == [label, -1.5]


def test_the_size_limit_holds_after_decompression(table, monkeypatch):
    monkeypatch.setattr(read, "MAX_BYTES", 1000)
    with pytest.raises(BadInput, match="larger than the limit"):
        table(gzip.compress(b"1\n" * 501))


def test_a_label_with_a_comma_leaves_the_other_columns_alone(table):
    assert table('id,z\n"10,11",1.234\n').column("z").numbers().tolist() == [1.234]


def test_a_name_must_be_there_once(table):
    with pytest.raises(BadInput, match=r"no column 'x'.*'a', 'b'"):
        table("a,b\n1.5,2\n").column("x")
    with pytest.raises(BadInput, match="2 columns named"):
        table("z,z\n1.5,2\n").column("z")


def test_a_column_that_is_taken_is_not_offered(table):
    loaded = table("effect,se\n1.5,2\n")
    assert loaded.column(None, besides=[loaded.column("SE")]).name == "effect"


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1.5\n-2.25\n0.125\n")))
    assert read_table("-").column(None).numbers().tolist() == Z


def test_size_limits(table, monkeypatch):
    monkeypatch.setattr(read, "MAX_CELLS", 2)
    with pytest.raises(BadInput, match="cells, the limit"):
        table("1\n2\n3\n")
    monkeypatch.setattr(read, "MAX_BYTES", 2)
    with pytest.raises(BadInput, match="larger than the limit"):
        table("1\n2\n3\n")


def test_a_fault_far_down_is_placed(table):
    with pytest.raises(BadInput, match=r"row 60001 \(line 60002\)"):
        table("z\n" + "0.5\n" * 60_000 + "x\n").column(None).numbers()


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My scores"], [], [None, "gene", "Z"], *([None, "g", z] for z in Z)]:
        book.active.append(row)
    book.create_sheet("Notes").append(["none"])
    path = tmp_path / "book.xlsx"
    book.save(path)
    assert read_table(path).column(None).numbers().tolist() == Z
    book.create_sheet("More").append([7])
    book.save(path)
    with pytest.raises(BadInput, match=r"several sheets.*'More'"):
        read_table(path)
    assert read_table(f"{path}:more").column(None).numbers().tolist() == [7]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.create_chartsheet()
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_workbook_with_an_empty_chart_sheet_keeps_its_labels(table):
    loaded = table(workbook(["when", "arms", "z"], [datetime.date(2020, 1, 2), "1,2", 1.234]))
    assert [column.cells[0] for column in loaded.columns] == ["2020-01-02", "1,2", "1.234"]
    assert loaded.column("z").numbers().tolist() == [1.234]


@pytest.mark.parametrize("note", ["check", 5])
@pytest.mark.parametrize("row", [1, 2, 3])
def test_a_note_beside_a_workbooks_table_shifts_no_column(table, row, note):
    rows = [["z", "se"], [3, 1], [4, 2], [5, 6]]
    rows[row].append(note)
    loaded = table(workbook(*rows))
    assert [loaded.column(name).numbers().tolist() for name in ("z", "se")] == [
        [3, 4, 5],
        [1, 2, 6],
    ]


def test_a_formula_counts_as_its_saved_value_and_is_refused_without_one(table):
    unsaved = workbook(["z"], [1], [2], ["=A2+A3"])
    with pytest.raises(BadInput, match=r"line 4.*formula"):
        table(unsaved).column(None).numbers()
    with (
        zipfile.ZipFile(io.BytesIO(unsaved)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>3</v>", old.read(name)))
    assert table(out.getvalue()).column(None).numbers().tolist() == [1, 2, 3]


def test_reference_data(shared):
    data = shared / "data"
    assert len(read_table(data / "hiv.csv").column(None).numbers()) == 7680
    assert len(read_table(data / "prostate.csv").column(None).numbers()) == 6033
    assert read_table(data / "thyrion.csv").column("count").numbers()[0] == 7840
    assert read_table(data / "baseball.tsv").column("hits").numbers()[0] == 18
    effects = read_table(data / "neighborhoods.csv").column("p25_coef").numbers()
    assert np.isfinite(effects).sum() == 595

"""The files that release 0.1.0 misread, by way of the command line. Each kind also has a test that needs no file."""

import pytest

from tests.support import SHARED, command

FILES = SHARED / "cases" / "files"
pytestmark = pytest.mark.skipif(not FILES.is_dir(), reason="the cases are not beside the checkout")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("inspect attrs_by_name.csv", "'Duration'"),
        ("inspect net_hyphen.csv", "Table: 8 rows"),
        ("inspect segments_weighted.csv", "weight: 'weight'"),
        ("inspect liking_with_age.csv", "40 rows, 10 variables"),
        ("inspect mothur_1500.shared", "'label' and 'numOtus' (mothur's bookkeeping)"),
        ("inspect r_write_csv_site.csv --object Site", "8 rows, 14 variables"),
        ("inspect pickany_none.csv", "5 objects"),
        ("inspect ids_restart_by_country.csv", "14 judges"),
        ("inspect tracker_waves.csv", "Kept 3 waves apart"),
        ("inspect liking_99.csv", "as missing: '99'"),
        ("inspect table_satisfied.csv", "Very satisfied = 5"),
        ("inspect endlabels.sav", "Numeric: 'a', 'b', 'c' and 'd'"),
        ("inspect minus1_on_0_10.csv", "as missing: '-1'"),
        ("inspect plus_minus_one.csv", "run from -1 to 1"),
        ("inspect q_scale_freq.csv", "About half the time = 3"),
        ("inspect q_scale_good.csv", "Extremely good = 5"),
        ("inspect q_scale_smimp.csv", "Not so important = 2"),
        ("inspect dash_price.csv", "Missing cells: 1."),
        ("inspect mentioned.sav", "Not mentioned = 0, Mentioned = 1"),
        ("mds drinks.csv", "use --similarity"),
        ("inspect finished_1false.sav", "20 judges"),
        ("inspect q_exspam.csv", "25 judges"),
        ("inspect weight_by.sav", "Weighted by 'pond'"),
        ("inspect percent_mixed.xlsx", "5 rows, 4 variables"),
        ("ca percent_letters.xlsx", "no chi-squared test"),
        ("inspect hidden_errors.xlsx", "Hidden rows were read"),
        ("inspect latin.sav --encoding cp1252", "30 judges"),
        ("inspect enc_cp1250.csv", "Żywiec"),
        ("inspect enc_cp1251.csv", "Балтика"),
        ("ca ca_percent.csv", "no chi-squared test"),
        ("inspect q_multi_numeric.csv", "Panel of checks"),
        ("inspect gf_checkgrid.csv", "5 objects by 4 attributes"),
        ("inspect sm_cata_numeric.csv", "5 objects by 4 attributes"),
        ("inspect bracket_grid.sav", "4 objects by 6 attributes"),
        ("inspect stacked_no_id.csv", "180 judges"),
        ("inspect q_single_questions.xlsx", "20 rows, 5 variables"),
        ("inspect q_download.zip", "30 judges"),
        ("inspect biom_taxonomy.tsv", "8 rows, 14 variables"),
        ("inspect long_counts.csv", "8 rows, 14 variables"),
        ("inspect numpy_condensed.txt", "of 8 objects"),
        ("inspect phylip_wrapped.dist", "of 8 objects"),
        ("inspect matlab_tril.csv", "taken as unused"),
        ("inspect crossnobis.csv", "That keeps their order"),
        ("inspect forms_cluster.csv", "40 rows, 4 variables"),
        ("inspect names_participant.csv", "Numbered the people"),
        ("inspect emails.csv", "personal: 'email'"),
        ("panel groups_open.csv --groups Comments", "own words"),
    ],
)
def test_what_is_printed(line, expected, tmp_path):
    name, file, *options = line.split()
    output = command(name, FILES / file, *options, *["--out", tmp_path] * (name != "inspect")).output
    assert expected in " ".join(output.split())

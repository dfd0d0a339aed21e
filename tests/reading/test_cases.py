"""The files that earlier releases misread, by way of the command line. Each kind also has a test that needs no file."""

import shlex

import pytest

from tests.support import SHARED, command

FILES, READING = SHARED / "cases" / "files", SHARED / "cases" / "reading"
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


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("inspect blinding_code.csv", "6 objects by 4 attributes"),
        ("inspect id_as_attribute.csv", "40 judges, 5 objects"),
        ("panel wide_liking.csv", "Liking of 6"),
        ("inspect own_brand.sav --object S3", "Attributes: 'Branch staff', 'Mobile app', 'Fees' and 'Opening hours'"),
        ("panel liking_backwards.csv", "could each be the liking"),
        ("inspect pizza_base.csv", "8 rows, 5 variables"),
        ("inspect dotnet.csv", "6 rows"),
        ("inspect panel_golf.csv", "24 judges, 6 objects"),
        ("inspect panel_quarter.csv", "24 judges, 6 objects"),
        ("inspect patients_wt.csv", "60 rows, 4 variables"),
        ("inspect customers_rfm.csv", "90 rows, 5 variables"),
        ("inspect counts_77.csv", "Missing cells: 0."),
        ("inspect slider_77_88_99.csv", "0 of 600 are missing"),
        ("inspect cities.csv", "'Charlotte', 'Austin'"),
        ("inspect flash_ranks.csv", "Panel of free-choice"),
        ("inspect hwave.csv", "Kept 4 waves apart"),
        ("panel risk_blocks.csv", "use --swap"),
        ("panel questions_as_brands.csv", "use --swap"),
        ("mds five_drinks.csv", "use --similarity"),
        ("asymmetric counts_sheet.xlsx", "use --similarity"),
        ("unfold unfold_people_in_columns.csv --prefer high", "use --transpose"),
        ("inspect category_set.sav", "40 rows, 5 variables"),
        ("track blank_ticks_tracker.csv", "No brand moved"),
        ("inspect scale_plus_missing.csv --scale nie,selten,oft,immer --missing egal", "Missing cells: 1."),
        ('inspect q_ends.csv --missing "Haven\'t bought this brand"', "Took 3 answers as missing"),
        ("panel liking_backwards.csv --liking 'final_liking 9pt'", "coded backwards"),
        ("panel liking_backwards.csv --liking 'final_liking 9pt' --reverse liking", "Best liked is E"),
        ("unfold battery_words.csv --prefer high", "Preference map"),
        ("panel liking_only.csv", "D, 6.70 (a); C, 5.60 (b); B, 4.87 (c); A, 3.63 (d)"),
        ("prefmap long_liking_profiles.csv long_liking_blocks.csv --liking-column after_liking", "Base: 30"),
        ("ca two_categories.csv", "Correspondence analysis"),
        ("panel tcata.csv --judge cons --object samp", "over time are not supported"),
        ("inspect lone_phone.csv", "personal: 'TEL3'"),
        ("pca names_measures.csv", "may be people's names"),
        ("inspect a255_weight.sav", "Weighted by 'rim'"),
        ("inspect date_range.sav", "30 judges, 4 objects"),
        ("inspect mac_roman.csv", "Crémeux"),
        ("inspect cp950.csv", "統一"),
        ("inspect lime_full_text.csv", "35 judges"),
        ("inspect pct.xls", "Read percentages as their numbers"),
        ("inspect pct.ods", "Read percentages as their numbers"),
    ],
)
def test_what_release_0_2_misread(line, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(READING)
    words = shlex.split(line)
    output = command(*words, *([] if words[0] == "inspect" else ["--out", tmp_path])).output
    assert expected in " ".join(output.split())

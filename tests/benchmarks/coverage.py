"""How often intervals hold the truth, and how often tests find what is not there."""

from tests.simulation import Study, broken_promises, coverage, false_differences, false_marks

RUNS = 1000
FIGURES = [
    "roc_auc",
    "average_precision",
    "recall",
    "fpr",
    "precision",
    "npv",
    "f1",
    "f2",
    "mcc",
    "youden",
    "lr+",
    "lr-",
]
STUDIES = {
    "100 rows": Study(50, 50, 0.75),
    "20 positives in 2,020, AUC 0.99": Study(20, 2000, 0.99),
    "10 and 10, AUC 0.99": Study(10, 10, 0.99),
    "positives spread twice as wide": Study(40, 400, 0.9, spread=2),
    "tied scores": Study(60, 140, 0.85, levels=True),
    "at a prevalence of 2%": Study(100, 150, 0.9, prevalence=0.02),
    "80 subjects, 8 rows each": Study(30, 50, 0.8, rows_each=8),
    "24 subjects, 20 rows each": Study(10, 14, 0.9, rows_each=20),
    "uneven clusters": Study(40, 80, 0.95, rows_each=10, uneven=True),
    "clusters of both classes": Study(12, 28, 0.85, rows_each=25, mixed=True),
    "clusters, FPR near 1%": Study(40, 100, 0.95, rows_each=10, cut=1),
    "clusters that are hardly alike": Study(10, 40, 0.9, rows_each=100, mixed=True, likeness=0.01, cut=1.3),
    "negatives sampled": Study(150, 10_000, 0.9, weights="negatives sampled"),
    "negatives sampled, few flagged": Study(150, 10_000, 0.9, weights="negatives sampled", cut=1.4),
    "high scores reviewed": Study(400, 5000, 0.9, weights="high scores reviewed"),
    "survey weights": Study(300, 700, 0.85, weights="survey"),
    "survey weights and clusters": Study(50, 100, 0.85, rows_each=12, weights="survey"),
    "max youden, 100 rows": Study(40, 60, 0.75, goal="max youden"),
    "max youden, 30 rows": Study(15, 15, 0.85, spread=2, goal="max youden"),
    "max youden, tied scores": Study(40, 60, 0.8, levels=True, goal="max youden"),
    "max f1, clusters": Study(30, 50, 0.8, rows_each=8, goal="max f1"),
    "max f1, weights": Study(100, 6000, 0.9, weights="negatives sampled", goal="max f1"),
    "max recall where fpr <= 1%": Study(100, 400, 0.9, goal="max recall where fpr <= 1%"),
}
TESTED = ["100 rows", "80 subjects, 8 rows each", "24 subjects, 20 rows each", "uneven clusters"]
TESTED += ["clusters of both classes", "high scores reviewed", "survey weights", "survey weights and clusters"]
PROMISES = {"recall": 0.8, "specificity": 0.9, "precision": 0.6}


def run():
    for title, study in STUDIES.items():
        found = coverage(study, RUNS, FIGURES)
        figures = [f"{name} {each.held:.0%} x{each.width:.1f}" for name, each in found.items()]
        if study.goal:
            figures.append(f"youden is off by {found['youden'].bias:+.3f}")
        print(f"{title}: {', '.join(figures)}", flush=True)
    for title in TESTED:
        study = STUDIES[title]
        marks = [f"slices {by} {false_marks(study, RUNS, by):.1%}" for by in ("of subjects", "of rows")]
        print(f"{title}: {', '.join(marks)}, paired test {false_differences(study, RUNS):.1%}", flush=True)
        for metric, floor in PROMISES.items():
            broken, met = broken_promises(study, RUNS, metric, floor)
            print(f"    {metric} >= {floor} with confidence: met {met:.0%}, broken {broken:.1%}", flush=True)

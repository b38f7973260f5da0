"""The words that people and tools put in the names of columns. What a word counts for is decided in `columns/`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The truth

TRUTH = _words(
    "true truth groundtruth gt actual actuals observed expected verdad verdadero vrai wahr aktual gercek "
    "正解 真实 真值 实际 실제"
)
VOUCHED = _words("gold golden reference ref obs real reel human expert manual analyst annotator reviewer")
"""Alone or beside a word for a class these mean the truth, but beside any other they are ordinary words."""
LABEL = _words("label labels lbl target targets etiqueta etiquette rotulo 标签 ラベル 라벨")
OUTCOME = _words("y class classes outcome response clase classe klasse")
EVENT = _words(
    "abnormal active anomaly attack attrition bad cancer case churn click conversion converted correct dead death "
    "default diagnosis died disease event exited failure fake fraud hit malicious malignant match mortality outlier "
    "pathogenic phishing positive purchase readmit relapse relevant result sepsis spam status success survived toxic "
    "unsafe win"
)
"""What classifiers are commonly built to detect."""
ATTRIBUTE = _words(
    "age country device education ethnicity female gender group language male marital married month race region "
    "season sex smoker weekday weekend year"
)
"""What describes a row, and is hardly ever what a model predicts."""
ORDINARY = _words(
    "authentic background benign bonafide clean control controls ctrl decoy genuine good ham harmless healthy human "
    "inactive legit legitimate none normal ok real safe"
)
"""The class from which the other is told apart."""
EARLIER = _words("previous prev prior past last history")

# A model's output

PREDICTED = _words(
    "pred preds predict predicted prediction predictions predic prediccion predicho predito vorhersage fitted yhat "
    "phat prediksi previsto tahmin "
    "预测 予測 예측"
)
DECIDED = _words("flagged flag alert alerted blocked detected guess decision verdict model output classified")
AUTOMATIC = _words("pseudo auto llm judge cluster")
"""A label with one of these in its name was made by a program."""
CALLER = _words("judge llm ai answer classification result top action")
PROBABILITY = _words(
    "prob probs proba probas probability probabilities probabilidad probabilidade probabilite wahrscheinlichkeit "
    "probabilitas "
    "確率 概率 확률"
)
SCORE = _words("score scores puntuacion スコア 得分")
LOGIT = _words("logit logits logodds llr logprob logprobs")
VAGUE_SCORE = _words(
    "p pr pd risk output outputs likelihood propensity posterior decision odds margin similarity cosine distance "
    "reconstruction"
)
CONFIDENCE = _words("confidence conf certainty logprob")
MODEL = _words(
    "adaboost ann baseline bayes bert boost boosting calibrated catboost cnn densenet distilbert dnn dt ensemble "
    "forest gb gbdt gbm gbt glm gnb gnn gpt knn lasso lda lgb lgbm lightgbm logistic logreg lr lstm mlp nb nn "
    "regression resnet rf ridge rnn roberta stacking svc svm transformer tree vit xgb xgboost"
)
NOT_A_SCORE = _words("threshold cutoff time latency ms seconds count version std rank")
MISFIT = _words("loss error errors residual entropy uncertainty")
"""Usually worked out from the score, but a score in its own right to an anomaly detector."""
FEATURE = _words("x v f pc feat feature features emb embedding dim")

# Everything else

NEGATION = _words("not non no")
TRAINING = _words("train training trained trn")
HELD_OUT = _words(
    "test testing tst val valid validate validation dev eval evaluation holdout heldout oof oos oot calib calibration"
)
MODEL_KIND = _words("model method algorithm algo classifier clf estimator detector system approach predictor learner")
TRIAL = _words("run experiment exp checkpoint ckpt epoch seed config variant version prompt backbone architecture")
"""What tells one attempt at a model from another."""
ID = _words("id ids idx index row rowid key uuid guid fold unnamed")
WEIGHT = _words("weight weights wt wgt")
OF_A_ROW = _words("sample samples sampling row instance case survey obs observation example event importance ipw")
FILLER = _words("the of value values val num numeric int bin binary encoded ground function log") | HELD_OUT

KNOWN = (
    (TRUTH | VOUCHED | LABEL | OUTCOME | PREDICTED | DECIDED | PROBABILITY | SCORE | LOGIT | VAGUE_SCORE | CONFIDENCE)
    | (WEIGHT | OF_A_ROW | FILLER | TRAINING)
    | _words("is id name raw pos neg positive negative")
)
"""The words that say what a column is for, and not what it is about."""

#include "ui/results/report/references.h"

#include "core/study/ranking.h"

#include <algorithm>

namespace hebb {
namespace {

struct Reference {
    QString key;
    QStringList authors;
    QString title;
    QString year;
    QString kind; ///< BibTeX's type of entry.
    QString venue;
    QString volume;
    QString pages;
};

std::vector<Reference> referencesOf(const std::vector<RunPointer>& runs) {
    const auto anySweep = [&runs](const auto& holds) {
        return std::ranges::any_of(runs, [&](const RunPointer& run) { return run->result.sweep && holds(*run); });
    };
    const auto compares = [&anySweep](Method method) {
        return anySweep([method](const Run& run) {
            return std::ranges::any_of(run.result.sweep->variants,
                                       [method](const Variant& each) { return each.model.method == method; });
        });
    };
    std::vector<Reference> list{
        {"chen2018optimizing",
         {"Chao Chen", "Xinyu Jin", "Boyuan Jiang", "Lanjuan Li"},
         "Optimizing Extreme Learning Machine via Generalized Hebbian Learning and Intrinsic Plasticity Learning",
         "2018",
         "misc",
         "Springer"},
        {"cui-improved",
         {"Licheng Cui", "Huawei Zhai", "Benchao Wang", "Zengtang Qu"},
         "Improved Extreme Learning Machine based on the Sensitivity Analysis",
         "",
         "misc"}};
    if (compares(Method::Svm))
        list.push_back({"chang2011libsvm",
                        {"Chih-Chung Chang", "Chih-Jen Lin"},
                        "LIBSVM: A library for support vector machines",
                        "2011",
                        "article",
                        "ACM Transactions on Intelligent Systems and Technology",
                        "2",
                        "27:1–27:27"});
    if (compares(Method::Forest))
        list.push_back({"breiman2001random",
                        {"Leo Breiman"},
                        "Random Forests",
                        "2001",
                        "article",
                        "Machine Learning",
                        "45",
                        "5–32"});
    if (compares(Method::Boosting))
        list.push_back(
            {"chen2016xgboost",
             {"Tianqi Chen", "Carlos Guestrin"},
             "XGBoost: A Scalable Tree Boosting System",
             "2016",
             "inproceedings",
             "Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
             "",
             "785–794"});
    if (anySweep([](const Run& run) { return run.result.sweep->testToTrain > 0; }))
        list.push_back({"nadeau2003inference",
                        {"Claude Nadeau", "Yoshua Bengio"},
                        "Inference for the Generalization Error",
                        "2003",
                        "article",
                        "Machine Learning",
                        "52",
                        "239–281"});
    if (anySweep([&runs](const Run& run) { return comparisonsLike(run, runs).size() > 1; }))
        list.push_back({"demsar2006statistical",
                        {"Janez Demšar"},
                        "Statistical Comparisons of Classifiers over Multiple Data Sets",
                        "2006",
                        "article",
                        "Journal of Machine Learning Research",
                        "7",
                        "1–30"});
    return list;
}

} // namespace

QStringList references(const std::vector<RunPointer>& runs) {
    QStringList lines;
    for (Reference& paper : referencesOf(runs)) {
        const QString last = paper.authors.takeLast();
        QStringList place{(paper.venue + ' ' + paper.volume).trimmed(), paper.pages, paper.year};
        place.removeAll(QString());
        lines.append(QString("[%1] %2%3. %4.%5")
                         .arg(lines.size() + 1)
                         .arg(paper.authors.isEmpty() ? "" : paper.authors.join(", ") + " and ", last, paper.title,
                              place.isEmpty() ? "" : ' ' + place.join(", ") + '.'));
    }
    return lines;
}

QString referencesBibtex(const std::vector<RunPointer>& runs) {
    QStringList entries;
    for (Reference& paper : referencesOf(runs)) {
        QString entry = QString("@%1{%2").arg(paper.kind, paper.key);
        const auto add = [&entry](const char* field, const QString& value) {
            if (!value.isEmpty())
                entry += QString(",\n  %1 = {%2}").arg(field, value);
        };
        add("author", paper.authors.join(" and ").replace(u'š', "{\\v{s}}"));
        add("title", '{' + paper.title + '}'); // The braces keep its capitals.
        add(paper.kind == "article" ? "journal" : paper.kind == "misc" ? "howpublished" : "booktitle", paper.venue);
        add("volume", paper.volume);
        add("pages", paper.pages.replace(u'–', "--"));
        add("year", paper.year);
        entries.append(entry + "\n}\n");
    }
    return entries.join('\n');
}

} // namespace hebb

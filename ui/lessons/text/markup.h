#pragma once

#include <QString>

// A lesson's words are Markdown: paragraphs, *italic*, **bold**, `code`, lists and headings. HTML stays text, and links
// and images are shown as their words alone. Mathematics goes between $ and $, or between $$ and $$ for a line of its
// own; \$ is a dollar sign. In JSON every backslash is doubled.
//
//   letters, digits, + - = < > ( ) [ ] | , / '     letters are italic, and spaces are ignored
//   x_i  x^2  w_{ij}^{(t)}                         sub- and superscripts; { } groups
//   \frac{a}{b}  \sqrt{a}                          \sum_{j<i}^{n}  \prod  \int
//   \alpha ... \omega  \Gamma ... \Omega           or the letter itself, as any other character: η
//   \mathbf{w}  \mathrm{d}  \text{any words}       a bold vector, upright letters, and words with their spaces
//   \bar{x}  \hat{x}  \dot{w}  \tilde{x}  \vec{x}  accents
//   \left( \frac{a}{b} \right)                     brackets that grow: ( ) [ ] | \| \{ \} \langle \rangle and . for
//   none
//   \exp \log \ln \tanh \sin \cos \max \min \arg \argmax \argmin \sign \var
//   \cdot \times \pm \le \ge \ne \approx \propto \sim \in \to \leftarrow \rightarrow \infty \partial \nabla \top \ldots
//   \langle \rangle \| \{ \} \% \_ \$ \circ        \, \; \quad are spaces
//   \color{2}{y \mathbf{x}}                        a term in the colour of the series whose Series::colour is 2;
//                                                  also \color{ink} and \color{muted}
//
// For example: $\Delta\mathbf{w} = \color{1}{\eta y \mathbf{x}} - \color{2}{\eta y^2 \mathbf{w}}$, where $y$ is the
// output
namespace hebb {

/// A piece of mathematics in the colour of a series.
[[nodiscard]] inline QString coloured(int colour, const QString& maths) {
    return QString("\\color{%1}{%2}").arg(QString::number(colour), maths);
}

/// Any text, such as a user's, so that it shows as it is: in Markdown, or inside \text{}.
[[nodiscard]] inline QString literal(const QString& text) {
    QString escaped;
    for (const QChar letter : text) {
        if (QStringView(u"\\`*_{}[]<>#$&~|!").contains(letter))
            escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

} // namespace hebb

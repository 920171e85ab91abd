#pragma once

#include <QHash>
#include <QStringList>

namespace hebb {

/// The character that each command of the notation stands for.
inline const QHash<QString, QString>& mathsSymbols() {
    static const QHash<QString, QString> symbols = [] {
        const QStringList pairs =
            QString("alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι "
                    "kappa κ lambda λ mu μ nu ν xi ξ omicron ο pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ "
                    "psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω "
                    "sum ∑ prod ∏ int ∫ cdot ⋅ times × div ÷ pm ± mp ∓ odot ⊙ otimes ⊗ ast ∗ circ ∘ le ≤ leq ≤ ge ≥ "
                    "geq ≥ ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ equiv ≡ propto ∝ sim ∼ in ∈ perp ⊥ mid ∣ to → rightarrow → "
                    "leftarrow ← gets ← Rightarrow ⇒ infty ∞ partial ∂ nabla ∇ top ⊤ ell ℓ prime ′ forall ∀ ldots … "
                    "dots … cdots ⋯ langle ⟨ rangle ⟩ lvert | rvert | lVert ‖ rVert ‖ | ‖ lfloor ⌊ rfloor ⌋")
                .split(' ');
        QHash<QString, QString> all;
        for (qsizetype index = 0; index < pairs.size(); index += 2)
            all[pairs[index]] = pairs[index + 1];
        return all;
    }();
    return symbols;
}

} // namespace hebb

#pragma once

namespace hebb {

/// A row of hebbianRules(). The rules that find principal components come first: they can train a layer.
enum class Solver { Batch, Sanger, Oja, Hebb };

} // namespace hebb

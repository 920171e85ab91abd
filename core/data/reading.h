#pragma once

#include <map>
#include <string>
#include <vector>

namespace hebb {

enum class ColumnType { Number, Category, Date, Text };
enum class ColumnRole { Input, Target, Group, LeftOut };

/// The reason for leaving out a column that the user named.
inline constexpr const char* askedToLeaveOut = "as asked";

/// A column of a file, used or not.
struct SourceColumn {
    std::string name;
    ColumnType type = ColumnType::Number;
    ColumnRole role = ColumnRole::Input;
    std::string reason; ///< Why it is left out.
};

/// How a source was read, for the user to check and correct.
struct Reading {
    std::string format;
    /// The read options that apply to this source, by name, with the values that were given or guessed.
    std::map<std::string, std::string> settings;
    /// What the options that name a part of the source could name: sheets, arrays, files.
    std::map<std::string, std::vector<std::string>> choices;
    std::vector<SourceColumn> columns;
    std::vector<std::vector<std::string>> firstRows; ///< As the file has them, a text per column.
    std::vector<std::string> stepEffects;            ///< For each step, what it did: "leaves out 12 rows".
};

} // namespace hebb

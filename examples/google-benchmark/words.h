#pragma once

#include <cstddef>
#include <string>

// Returns how many different words a text has.
std::size_t CountWords(const std::string& text);

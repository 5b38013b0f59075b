#include "words.h"

#include <set>
#include <sstream>
#include <unordered_set>

std::size_t CountWords(const std::string& text) {
  // Make this a std::set, and run tare ab HEAD in this folder.
  std::unordered_set<std::string> seen;
  std::istringstream words(text);
  for (std::string word; words >> word;) seen.insert(word);
  return seen.size();
}

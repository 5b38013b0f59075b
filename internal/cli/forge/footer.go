package forge

import "strings"

// Footer is a line of Markdown that says where a comment's figures come from. Any part may be empty.
func Footer(commit, remark, runURL string) string {
	var parts []string
	if commit != "" {
		parts = append(parts, "For "+commit+".")
	}
	if remark != "" {
		parts = append(parts, remark)
	}
	if runURL != "" {
		parts = append(parts, "[The run and its files]("+runURL+").")
	}
	if len(parts) == 0 {
		return ""
	}
	return "<sub>" + strings.Join(parts, " ") + "</sub>\n"
}

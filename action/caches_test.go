//go:build unix

package action_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestCacheKeysFollowTheContents(t *testing.T) {
	j := newJob(t)
	j.checkOut(j.commit("file", ""), true)
	j.env = append(j.env, "XDG_CACHE_HOME="+j.temp)
	empty := j.run("caches.sh").outputs
	if empty["linker-path"] != j.temp+"/tare/linker" || empty["linker-key"] != "" || empty["costs-key"] != "" {
		t.Fatalf("with nothing to save: %v", empty)
	}

	j.write(filepath.Join(empty["linker-path"], "0123"), "")
	j.write(empty["costs-path"], "1")
	first := j.run("caches.sh").outputs
	j.write(empty["costs-path"], "2")
	second := j.run("caches.sh").outputs
	if first["linker-key"] != second["linker-key"] || first["costs-key"] == second["costs-key"] {
		t.Errorf("only the costs have changed: %v, then %v", first, second)
	}
	for _, cache := range []string{"linker", "costs"} {
		if !strings.HasPrefix(first[cache+"-key"], empty[cache+"-prefix"]) {
			t.Errorf("the next job would not find the %s: %v", cache, first)
		}
	}

	shard := j.run("caches.sh", "INPUT_SHARD=1/2").outputs
	if shard["costs-prefix"] == first["costs-prefix"] || !strings.HasPrefix(first["costs-key"], shard["costs-family"]) {
		t.Errorf("a shard must have its own costs, and fall back on others: %v", shard)
	}
}

func TestEventsThatMayRunAStrangersCodeSaveNothing(t *testing.T) {
	f := newForge(t)
	f.unpack("tare", "main")
	maySave := map[string]string{"push": "true", "pull_request": "true", "issue_comment": "", "workflow_run": ""}
	for event, want := range maySave {
		if r := f.run("release.sh", "GITHUB_EVENT_NAME="+event); r.status != 0 || r.outputs["may-save"] != want {
			t.Errorf("%s: %+v", event, r)
		}
	}
}

package setup

import "testing"

const (
	jmhSource    = "import org.openjdk.jmh.annotations.*;\nclass B {\n  @Benchmark public void sum() {}\n}\n"
	builtPackage = `{"name": "m", "exports": {"./sum": "./dist/sum.mjs"}, "scripts": {"build": "tsc"},
		"devDependencies": {"vitest": "4"}}`
	shadedPom = `<?xml version="1.0" encoding="ISO-8859-1"?><project><properties><jar.name>all</jar.name></properties>
		<build><plugins><plugin><artifactId>maven-shade-plugin</artifactId><executions><execution><configuration>
		<finalName>${jar.name}</finalName></configuration></execution></executions></plugin></plugins></build></project>`
)

var (
	pythonTests = files{"tests/test_speed.py": "def test_sum(benchmark):\n    pass\n"}
	nodeTests   = files{"package.json": `{"devDependencies": {"vitest": "4"}}`, "a.bench.ts": "bench('sum', sum)"}
	rustTests   = files{
		"Cargo.toml":     "[dev-dependencies]\ncriterion = '0.8'\n[[bench]]\nname = 'sum'\nharness = false\n",
		"benches/sum.rs": `c.bench_function("sum", sum);`,
	}
	cppTests = files{
		"CMakeLists.txt": "project(m)\nfind_package(benchmark REQUIRED)\nfind_package(Boost 1.80 REQUIRED)\n",
		"sum.cc":         "#include <benchmark/benchmark.h>\nBENCHMARK(Sum);\n",
	}
	mavenModules = files{
		"pom.xml": `<project><properties><maven.compiler.release>21</maven.compiler.release></properties>
			<profiles><profile><id>perf</id><modules><module>./bench/</module></modules></profile></profiles></project>`,
		"bench/pom.xml": shadedPom, "bench/src/main/java/B.java": jmhSource,
	}
	gradleModule = files{
		"gradlew": "", ".sdkmanrc": "java=11.0.2-tem\n",
		"lib/build.gradle.kts": `plugins { id("me.champeau.jmh") }`, "lib/src/jmh/java/B.java": jmhSource,
	}
)

// projects have what each service's workflow, together with tare.toml and the advice, must hold.
var projects = map[string]struct {
	files                files
	commands             []string
	both, github, gitlab []string
}{
	"the newest of several modules": {
		files: plainGo.below("a").with(plainGo.below("b")).with(files{
			"go.work": "go 1.24\n", "a/go.mod": "module a\ngo 1.24\n", "b/go.mod": "module b\ngo 1.23\ntoolchain go1.25.3\n",
		}),
		github: []string{"go-version-file: b/go.mod", "cache-dependency-path: '**/go.mod'"},
		gitlab: []string{"image: golang:1.25.3", "files: [a/go.sum, b/go.sum]"},
	},
	"an old Go, cgo, submodules and LFS": {
		files: plainGo.with(files{
			"go.mod": "module m\ngo 1.16\n", "c.go": "package m\n// #cgo pkg-config: vips\nimport \"C\"\n",
			".gitmodules": "[submodule \"a\"]\n", "testdata/.gitattributes": "*.bin filter=lfs -text\n",
		}),
		both:   []string{"c.go links a C library"},
		github: []string{"go-version: stable", "submodules: recursive", "lfs: true"},
		gitlab: []string{"image: golang:1\n", "git-lfs"},
	},
	"Rust": {
		files:  rustTests.with(files{"rust-toolchain.toml": "", "Cargo.lock": ""}).below("core"),
		both:   []string{"(cd ./core && rustup toolchain install --no-self-update)", "core/Cargo.lock"},
		github: []string{"!setup-go"}, gitlab: []string{"image: rust:1", "CARGO_HOME", "!GOCACHE"},
	},
	"C++": {files: cppTests, both: []string{"libbenchmark-dev", "CMake requires Boost."}, gitlab: []string{"cmake make g++"}},
	"C++ with its own harness": {
		files: cppTests.with(files{"CMakeLists.txt": "add_subdirectory(benchmark)", "benchmark/include/benchmark/benchmark.h": ""}),
		both:  []string{"!libbenchmark-dev"},
	},
	"npm with an ignored lock file": {
		files: nodeTests.with(files{"package-lock.json": "", ".gitignore": "package-lock.json", ".nvmrc": "v22.1.0\n"}),
		both:  []string{"npm install --include=dev", "!npm ci"}, github: []string{"node-version-file: .nvmrc"},
		gitlab: []string{"image: node:22.1.0"},
	},
	"a pnpm workspace": {
		files: nodeTests.below("packages/a").with(files{
			"package.json": `{"packageManager": "pnpm@10.5.2+sha512.ab", "engines": {"node": "^22.3"}}`, "pnpm-lock.yaml": "",
		}),
		both:   []string{"npm install --global pnpm@10.5.2\n", " pnpm install --frozen-lockfile\n"},
		github: []string{`node-version: "22"`},
	},
	"a package that imports its own build": {
		files: nodeTests.with(files{"package.json": builtPackage, "src/a.ts": `export { sum } from "m/sum";`}),
		both:  []string{"\nprepare = 'npm install --include=dev --no-audit --no-fund && npm run build'"},
	},
	"a package whose build is not imported": {
		files: nodeTests.with(files{"package.json": builtPackage, "src/a.ts": `// import { sum } from "m";`}),
		both:  []string{"!\nprepare"},
	},
	"an older pnpm": {files: nodeTests.with(files{"pnpm-lock.yaml": "lockfileVersion: '6.0'"}), both: []string{"pnpm@8"}},
	"Yarn": {
		files: nodeTests.with(files{"yarn.lock": "__metadata:\n"}),
		both:  []string{"corepack", "YARN_NODE_LINKER=node-modules yarn install", "\nenv = ['YARN_NODE_LINKER=node-modules']"},
	},
	"pip with an extra": {
		files: pythonTests.with(files{"pyproject.toml": "[project]\nrequires-python = '>=3.9,<3.12'\n" +
			"[project.optional-dependencies]\ndev = ['pytest-benchmark']\ndocs = ['sphinx']\ntests = ['pytest-benchmark']\n"}),
		both:   []string{"pip install --editable '.[tests]'", "!pytest-benchmark>=4"},
		github: []string{`python-version: "3.11"`}, gitlab: []string{"image: python:3.11"},
	},
	"pip with requirements": {
		files: pythonTests.with(files{
			"requirements.txt": "numpy", "requirements/test.txt": "pytest", "requirements/lint.txt": "ruff",
			"docs/requirements.txt": "sphinx", ".python-version": "3.12\n",
		}),
		both:   []string{"install --requirement requirements.txt --requirement requirements/test.txt\n", "'pytest-benchmark>=4'"},
		github: []string{"python-version-file: .python-version"},
	},
	"benchmarks that lie apart from the tests": {
		files: files{"bench/test_speed.py": pythonTests["tests/test_speed.py"], "test_requirements.txt": "pytest==3.0"},
		both:  []string{"!test_requirements.txt", "'pytest-benchmark>=4'"},
	},
	"uv": {
		files: pythonTests.with(files{
			"uv.lock": "", "pyproject.toml": "[dependency-groups]\nbench = ['numpy']\ndev = ['pytest-benchmark']\n",
			"tests/pytest.ini": "",
		}).below("py"),
		both: []string{"(cd ./py && uv sync --locked --group bench --group dev)", "(cd ./py/tests && ln -s ./../.venv .venv)"},
	},
	"Poetry": {
		files: pythonTests.with(files{"poetry.lock": "", "pyproject.toml": "[tool.poetry.dependencies]\npython = '~3.10'\n" +
			"[tool.poetry.group.test.dependencies]\npytest-benchmark = '*'\n"}),
		both: []string{"poetry install --with test", "3.10"},
	},
	"Maven": {
		files: mavenModules,
		both: []string{
			"-DskipTests -Pperf --projects bench --also-make package'", "tare doctor --jar bench/target/all.jar",
		},
		github: []string{`java-version: "21"`, "args: --jar "},
		gitlab: []string{"maven:3-eclipse-temurin-21", "--jar bench/target/all.jar\n  cache"},
	},
	"Gradle": {
		files:  gradleModule,
		both:   []string{"./gradlew --no-daemon --quiet --project-dir ./lib jmhJar && cp "},
		gitlab: []string{"gradle:jdk11"},
	},
	"all at once": {
		files: plainGo.with(nodeTests).with(pythonTests).with(rustTests).with(cppTests).with(mavenModules).
			with(files{".github/workflows/old.yml": "name: benchmarks\n"}),
		both:   []string{"JMH's benchmarks are left out", "!--jar"},
		github: []string{"setup-go", "setup-node", "setup-python", "name: tare\n\n", "--workflow tare "},
		gitlab: []string{"sh.rustup.rs", "nodejs npm", "Debian's version of Python", "GOCACHE"},
	},
	"a command": {
		files: files{"pyproject.toml": "[project]\n"}, commands: []string{`./run "it's"`},
		both: []string{`cmd = ["./run \"it's\""]`, "pip install --editable .", "!pytest-benchmark"},
	},
	"a command without a toolchain": {commands: []string{"./run"}, both: []string{"installs no toolchain"}},
}

func TestProjects(t *testing.T) {
	t.Parallel()
	for name, c := range projects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			opts := repository(t, c.files)
			opts.Commands = c.commands
			for service, want := range map[Service][]string{GitHub: c.github, GitLab: c.gitlab} {
				opts.Service, opts.Force = service, true
				result := mustRun(t, opts)
				text := advice(result)
				for _, file := range result.Files {
					text += file.Content
				}
				expectParts(t, text, c.both...)
				expectParts(t, text, want...)
				stringsIn(t, result.Files[1].Content)
				expectSettingsLoad(t, contentOf(t, result, settingsFile))
			}
			// What has been written now says what is measured.
			opts.Service, opts.Force, opts.Commands = GitHub, false, nil
			expectActions(t, mustRun(t, opts), Unchanged, Unchanged, Unchanged)
		})
	}
}

func TestPythonWithin(t *testing.T) {
	t.Parallel()
	for versions, want := range map[string]string{
		"": "3.13", ">=3.8": "3.13", ">= 3.14": "3.14", "^3.9": "3.13", "~=3.9": "3.13", "~=3.9.2": "3.9",
		"==3.11.*": "3.11", ">=3.8, <4.0": "3.13", "<3.12.0": "3.11", "<3.12.4": "3.12", ">=2.7, !=3.0.*": "3.13",
	} {
		if got := pythonWithin(versions); got != want {
			t.Errorf("%q gives %s, not %s", versions, got, want)
		}
	}
}

# The built-in benchmarks and recipes. config/ratings.yaml overrides them key by key.
# The weights are judgment, not measurement, which is why each gives its reason.

benchmarks:
  gpqa-diamond: {name: GPQA Diamond}
  hle: {name: Humanity's Last Exam}
  big-bench-hard: {name: BIG-Bench Hard, aliases: [bbh]}
  swe-bench-verified: {name: SWE-bench Verified}
  swe-bench-pro: {name: SWE-bench Pro}
  livecodebench: {name: LiveCodeBench}
  aider-polyglot: {name: Aider Polyglot}
  terminal-bench-2: {name: Terminal-Bench 2}
  terminal-bench: {name: Terminal-Bench 1}
  aime-2025: {name: AIME 2025}
  aime-2024: {name: AIME 2024}
  hmmt-2025: {name: HMMT 2025}
  math-500: {name: MATH-500}
  math: {name: MATH}
  mmlu-pro: {name: MMLU-Pro}
  simpleqa: {name: SimpleQA}
  mmmlu: {name: Multilingual MMLU}
  tau2-retail: {name: τ²-bench retail}
  tau-bench-retail: {name: τ-bench retail}
  tau2-airline: {name: τ²-bench airline}
  tau-bench-airline: {name: τ-bench airline}
  bfcl: {name: Berkeley Function Calling}
  browsecomp: {name: BrowseComp}
  # Where `bench ratings own` files a promoted board. No built-in recipe uses it.
  aislebench: {name: This shop's board}

recipes:
  frontier:
    version: "1"
    benchmarks:
      gpqa-diamond: {weight: 0.26, kind: reasoning, reason: "Hard, and so widely reported that its ruler is the fullest."}
      swe-bench-verified: {weight: 0.18, kind: coding, reason: "The most reported test of work in real repositories."}
      aime-2025: {weight: 0.15, kind: math, reason: "Exact answers, but only 30 problems."}
      mmlu-pro: {weight: 0.10, kind: knowledge, reason: "Broad, though the best models crowd its top."}
      swe-bench-pro: {weight: 0.09, kind: coding, reason: "Leaves more headroom than Verified, and fewer models report it."}
      terminal-bench-2: {weight: 0.08, kind: coding, reason: "Long tasks with tools; the scaffold moves the score."}
      livecodebench: {weight: 0.07, kind: coding, reason: "Fresh problems, but vendors report different date windows."}
      hle: {weight: 0.07, kind: reasoning, reason: "Far from saturated, but reported both with and without tools."}

  overall:
    version: "1"
    min_coverage: 0.5
    categories:
      reasoning: {weight: 0.30, reason: "Reading a request and its constraints underlies every task."}
      agents: {weight: 0.25, reason: "Tool use is the closest thing to a search loop."}
      coding: {weight: 0.15, reason: "A sign of exact, structured output."}
      knowledge: {weight: 0.15, reason: "Helps with product terms, though the catalog supplies the facts."}
      math: {weight: 0.15, reason: "A sign of care with numbers, well beyond what a shop needs."}

  categories:
    coding:
      version: "1"
      families:
        repository-work: {weight: 0.40, benchmarks: [swe-bench-verified, swe-bench-pro], reason: "Fixing real issues is most of the job. Verified comes first as more models report it."}
        fresh-problems: {weight: 0.25, benchmarks: [livecodebench], reason: "Dated problems resist memorising."}
        terminal: {weight: 0.20, benchmarks: [terminal-bench-2, terminal-bench], reason: "Tests running and debugging, not only writing."}
        editing: {weight: 0.15, benchmarks: [aider-polyglot], reason: "The one input that spans many programming languages."}
    reasoning:
      version: "1"
      families:
        science: {weight: 0.60, benchmarks: [gpqa-diamond], reason: "Hard and widely reported, so it makes the most models comparable."}
        frontier-exam: {weight: 0.25, benchmarks: [hle], reason: "Separates the best models, but its scores run low and its set-ups differ."}
        puzzles: {weight: 0.15, benchmarks: [big-bench-hard], reason: "Separates small models; large ones saturate it."}
    math:
      version: "1"
      families:
        aime: {weight: 0.50, benchmarks: [aime-2025, aime-2024], reason: "The common yardstick. The newer year has had less time to leak."}
        hmmt: {weight: 0.20, benchmarks: [hmmt-2025], reason: "A second, harder contest that few report."}
        problem-sets: {weight: 0.30, benchmarks: [math-500, math], reason: "Many problems, so little noise, but near its ceiling."}
    knowledge:
      version: "1"
      families:
        exams: {weight: 0.55, benchmarks: [mmlu-pro], reason: "The broadest test with headroom left."}
        short-facts: {weight: 0.30, benchmarks: [simpleqa], reason: "Recall with no choices to guess among."}
        multilingual: {weight: 0.15, benchmarks: [mmmlu], reason: "The same knowledge outside English."}
    agents:
      version: "1"
      families:
        retail: {weight: 0.40, benchmarks: [tau2-retail, tau-bench-retail], reason: "A customer, tools and a shop's rules: the nearest to product search."}
        airline: {weight: 0.20, benchmarks: [tau2-airline, tau-bench-airline], reason: "The same skills under stricter rules, on only 50 tasks."}
        function-calls: {weight: 0.25, benchmarks: [bfcl], reason: "Well-formed calls are the floor of any tool loop."}
        browsing: {weight: 0.15, benchmarks: [browsecomp], reason: "Persistent search, though the scaffold counts for much."}

format: jb-book
root: book/welcome
parts:
  - caption: Try it
    chapters:
      - file: book/lottery
      - file: book/install
  - caption: Part I. The seed audit
    chapters:
      - file: lessons/00-your-first-classifier
      - file: lessons/01-setup
      - file: lessons/02-what-a-seed-controls
      - file: lessons/03-frozen-split
      - file: lessons/04-sweep
      - file: lessons/05-row-disagreement
      - file: lessons/06-ensemble
      - file: lessons/07-repeated-splits
  - caption: Part II. Is the difference real?
    chapters:
      - file: lessons/08-inside-the-seed
      - file: lessons/09-how-sure-is-a-mean
      - file: lessons/10-comparing-two-recipes
      - file: lessons/11-what-a-comparison-covers
      - file: lessons/12-how-many-seeds
      - file: lessons/13-winners-curse
      - file: lessons/14-noise-floor
  - caption: Part III. Evidence others can check
    chapters:
      - file: lessons/15-leakage
      - file: lessons/16-experiment-record
      - file: lessons/17-evidence-capsule
      - file: lessons/18-audit-your-own-model
  - caption: Part IV. Real models
    chapters:
      - file: lessons/19-fine-tuning-a-transformer
      - file: lessons/20-evaluating-a-language-model
      - file: lessons/21-the-results-table
      - file: lessons/22-a-gate-for-every-change
  - caption: At your desk
    chapters:
      - file: book/checklist
      - file: book/troubleshooting
      - file: book/your-own-runs
      - file: book/frameworks
      - file: book/example-report
      - file: book/glossary
  - caption: Reference
    chapters:
      - file: book/seedlab
      - file: book/command-line
      - file: book/formats
      - file: book/methods
      - file: book/speed
      - file: data/README
      - file: data/recorded/README
      - file: book/references
      - file: CHANGELOG
  - caption: Teach and contribute
    chapters:
      - file: book/instructors
        sections:
          - file: book/instructors-grading
          - file: book/instructors-copy
      - file: book/contributing

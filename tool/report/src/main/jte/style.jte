<style>
@raw
:root { color-scheme: light dark; --paper: #fff; --ink: #22262b; --soft: #59636e; --rule: #dde1e6; --panel: #f2f6fa; --alert: #fff4dc; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14171c; --ink: #e2e6eb; --soft: #a3adb8; --rule: #363c45; --panel: #1e252e; --alert: #372c12; }
}
body { margin: 0 auto; padding: 1rem 1rem 4rem; max-width: 60rem; background: var(--paper); color: var(--ink);
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.35rem; line-height: 1.25; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 .3rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
details { border-top: 1px solid var(--rule); padding: .5rem 0; }
section + details { margin-top: 2.2rem; }
summary { cursor: pointer; font-weight: 600; }
#answer { background: var(--panel); border-left: 4px solid #0072b2; padding: .3rem 1rem; }
#answer p { margin: .6rem 0; }
#answer p:first-child { font-size: 1.2rem; font-weight: 600; line-height: 1.35; }
#answer .scroll { margin: .4rem 0; }
#answer table { font-size: .95rem; }
#answer td { padding-block: .1rem; }
#answer td + td { white-space: nowrap; }
@media (min-width: 46rem) { #answer td:first-child { white-space: nowrap; } #answer td + td.text { white-space: normal; } }
#warnings { background: var(--alert); border-left: 4px solid #e69f00; padding: .3rem 1rem; list-style: none; }
#findings { padding-left: 1.1rem; }
li { margin: .45rem 0; }
.note { color: var(--soft); font-size: .9rem; }
.charts { display: grid; gap: 1rem 2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 21rem), 1fr)); }
figure { margin: 0; }
.lined-up { grid-column: 1 / -1; margin-bottom: -1rem; }
h3 { font-size: 1rem; }
.flame { position: relative; font-size: 11px; line-height: 16px; }
.flame div { position: absolute; box-sizing: border-box; overflow: hidden; white-space: nowrap; color: #22262b; background: #f4c173;
  border-right: 1px solid var(--paper); text-indent: 2px; }
svg { display: block; width: 100%; height: auto; }
.narrow { max-width: 30rem; }
.wide { display: none; }
@media (min-width: 46rem) { .wide { display: block; } .wide + .narrow { display: none; } }
.scroll { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .25rem .55rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { color: var(--soft); font-weight: 600; vertical-align: bottom; }
td:first-child { min-width: 6.5rem; }
.number { text-align: right; }
td.number { white-space: nowrap; }
pre { background: var(--panel); padding: .7rem 1rem; overflow-x: auto; font-size: .85rem; }
@endraw
</style>

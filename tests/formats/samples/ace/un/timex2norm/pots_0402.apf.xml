<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="pots_0402.sgm" TYPE="text" ENCODING="UTF-8">
<document DOCID="pots_0402">
<entity ID="pots_0402-E1" TYPE="GPE" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="pots_0402-E1-1" TYPE="NAM">
    <extent><charseq START="37" END="40">Ohio</charseq></extent>
    <head><charseq START="37" END="40">Ohio</charseq></head>
  </entity_mention>
</entity>
<entity ID="pots_0402-E2" TYPE="FAC" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="pots_0402-E2-1" TYPE="NOM">
    <extent><charseq START="58" END="69">The old kiln</charseq></extent>
    <head><charseq START="66" END="69">kiln</charseq></head>
  </entity_mention>
</entity>
<timex2 ID="pots_0402-T1"><timex2_mention ID="pots_0402-T1-1"><extent><charseq START="14" END="23">2003-04-01</charseq></extent></timex2_mention></timex2>
<value ID="pots_0402-V1" TYPE="Numeric"/>
<relation ID="pots_0402-R1" TYPE="PHYS"><relation_argument REFID="pots_0402-E1" ROLE="Arg-1"/></relation>
<event ID="pots_0402-EV1" TYPE="Life"/>
</document>
</source_file>

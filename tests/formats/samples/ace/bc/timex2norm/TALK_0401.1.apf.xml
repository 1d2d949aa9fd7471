<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="TALK_0401.1.sgm" TYPE="text" ENCODING="UTF-8">
<document DOCID="TALK_0401.1">
<entity ID="TALK_0401.1-E1" TYPE="PER" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="TALK_0401.1-E1-1" TYPE="NAM">
    <extent><charseq START="40" END="43">venn</charseq></extent>
    <head><charseq START="40" END="43">venn</charseq></head>
  </entity_mention>
  <entity_mention ID="TALK_0401.1-E1-2" TYPE="PRO">
    <extent><charseq START="46" END="46">i</charseq></extent>
    <head><charseq START="46" END="46">i</charseq></head>
  </entity_mention>
</entity>
<entity ID="TALK_0401.1-E12" TYPE="ORG" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="TALK_0401.1-E12-1" TYPE="NAM">
    <extent><charseq START="55" END="81">holt &amp; sons in
besançon</charseq></extent>
    <head><charseq START="55" END="69">holt &amp; sons</charseq></head>
  </entity_mention>
  <entity_mention ID="TALK_0401.1-E12-2" TYPE="PRO">
    <extent><charseq START="84" END="85">it</charseq></extent>
    <head><charseq START="84" END="85">it</charseq></head>
  </entity_mention>
</entity>
<entity ID="TALK_0401.1-E3" TYPE="GPE" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="TALK_0401.1-E3-1" TYPE="NAM">
    <extent><charseq START="74" END="81">besançon</charseq></extent>
    <head><charseq START="74" END="81">besançon</charseq></head>
  </entity_mention>
</entity>
<entity ID="TALK_0401.1-E4" TYPE="GPE" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="TALK_0401.1-E4-1" TYPE="NAM">
    <extent><charseq START="118" END="127">washington</charseq></extent>
    <head><charseq START="118" END="127">washington</charseq></head>
  </entity_mention>
</entity>
<entity ID="TALK_0401.1-E5" TYPE="PER" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="TALK_0401.1-E5-1" TYPE="NOM">
    <extent><charseq START="110" END="146">the antiwashington crowd. all of them</charseq></extent>
    <head><charseq START="129" END="133">crowd</charseq></head>
  </entity_mention>
</entity>
<timex2 ID="TALK_0401.1-T1"><timex2_mention ID="TALK_0401.1-T1-1"><extent><charseq START="24" END="33">2003-04-01</charseq></extent></timex2_mention></timex2>
<value ID="TALK_0401.1-V1" TYPE="Numeric"/>
<relation ID="TALK_0401.1-R1" TYPE="PHYS"><relation_argument REFID="TALK_0401.1-E1" ROLE="Arg-1"/></relation>
<event ID="TALK_0401.1-EV1" TYPE="Life"/>
</document>
</source_file>

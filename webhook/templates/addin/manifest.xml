<?xml version="1.0" encoding="UTF-8"?>
{% set pane = base ~ url_for("addin.pane") %}
{% macro icon(size) %}{{ base }}{{ url_for("static", filename="icons/logo-%d.png" % size) }}{% endmacro %}
<OfficeApp xmlns="http://schemas.microsoft.com/office/appforoffice/1.1"
           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xmlns:bt="http://schemas.microsoft.com/office/officeappbasictypes/1.0"
           xsi:type="MailApp">
  <Id>{{ id }}</Id>
  <Version>{{ version }}</Version>
  <ProviderName>Sherlock</ProviderName>
  <DefaultLocale>en-US</DefaultLocale>
  <DisplayName DefaultValue="{{ name }}"/>
  <Description DefaultValue="See the times that a mail offers, and book one or hand the meeting to your scheduling assistant."/>
  <IconUrl DefaultValue="{{ icon(64) }}"/>
  <HighResolutionIconUrl DefaultValue="{{ icon(128) }}"/>
  <SupportUrl DefaultValue="{{ pane }}"/>
  <Hosts>
    <Host Name="Mailbox"/>
  </Hosts>
  <Requirements>
    <Sets>
      <Set Name="Mailbox" MinVersion="1.3"/>
    </Sets>
  </Requirements>
  <FormSettings>
    <Form xsi:type="ItemRead">
      <DesktopSettings>
        <SourceLocation DefaultValue="{{ pane }}"/>
        <RequestedHeight>450</RequestedHeight>
      </DesktopSettings>
    </Form>
    <Form xsi:type="ItemEdit">
      <DesktopSettings>
        <SourceLocation DefaultValue="{{ pane }}"/>
      </DesktopSettings>
    </Form>
  </FormSettings>
  <Permissions>ReadWriteItem</Permissions>
  <Rule xsi:type="RuleCollection" Mode="Or">
    <Rule xsi:type="ItemIs" ItemType="Message" FormType="Read"/>
    <Rule xsi:type="ItemIs" ItemType="Message" FormType="Edit"/>
  </Rule>
  <VersionOverrides xmlns="http://schemas.microsoft.com/office/mailappversionoverrides" xsi:type="VersionOverridesV1_0">
    <Requirements>
      <bt:Sets DefaultMinVersion="1.3">
        <bt:Set Name="Mailbox"/>
      </bt:Sets>
    </Requirements>
    <Hosts>
      <Host xsi:type="MailHost">
        <DesktopFormFactor>
          {% for mode in ("Read", "Compose") %}
          <ExtensionPoint xsi:type="Message{{ mode }}CommandSurface">
            <OfficeTab id="TabDefault">
              <Group id="sherlock{{ mode }}Group">
                <Label resid="name"/>
                <Control xsi:type="Button" id="sherlock{{ mode }}Button">
                  <Label resid="name"/>
                  <Supertip>
                    <Title resid="name"/>
                    <Description resid="tip{{ mode }}"/>
                  </Supertip>
                  <Icon>
                    {% for size in (16, 32, 80) %}
                    <bt:Image size="{{ size }}" resid="icon{{ size }}"/>
                    {% endfor %}
                  </Icon>
                  <Action xsi:type="ShowTaskpane">
                    <SourceLocation resid="pane"/>
                  </Action>
                </Control>
              </Group>
            </OfficeTab>
          </ExtensionPoint>
          {% endfor %}
        </DesktopFormFactor>
      </Host>
    </Hosts>
    <Resources>
      <bt:Images>
        {% for size in (16, 32, 80) %}
        <bt:Image id="icon{{ size }}" DefaultValue="{{ icon(size) }}"/>
        {% endfor %}
      </bt:Images>
      <bt:Urls>
        <bt:Url id="pane" DefaultValue="{{ pane }}"/>
      </bt:Urls>
      <bt:ShortStrings>
        <bt:String id="name" DefaultValue="{{ name }}"/>
      </bt:ShortStrings>
      <bt:LongStrings>
        <bt:String id="tipRead" DefaultValue="See the times in this mail, and book one."/>
        <bt:String id="tipCompose" DefaultValue="Copy your assistant, and see how the draft will be read."/>
      </bt:LongStrings>
    </Resources>
  </VersionOverrides>
</OfficeApp>

"""Familiar forms of English given names. One that is short for several common names is left out."""

_FORMS = """
abigail abby; abraham abe; alexander alec sandy; alfred alf alfie; andrew andy drew; ann annie nan
nancy; anthony tony; archibald archie; arthur art artie; barbara babs; benjamin ben benny; bernard
bernie; caroline carrie; catherine cathy kate katie kitty; charles charlie charley chuck; charlotte
lottie; christopher chris kit; daniel dan danny; david dave davy; deborah deb debbie; donald don;
dorothy dolly dot dottie; douglas doug; edward ed eddie ned; eleanor nell nellie nelly; elizabeth
bess bessie beth betsy betty eliza liz lizzie lizzy; eugene gene; frances fanny; francis frank;
frederick fred freddie freddy; geoffrey geoff; gerald gerry; gregory greg; harriet hattie; henry hal
hank harry; isaac ike; isabella bella; jacob jake; james jamie jem jim jimmy; jeffrey jeff; jennifer
jen jenny; jessica jess; john jack johnny; jonathan jon; joseph joe joey; josephine jo josie; joshua
josh; judith judy; kenneth ken kenny; lawrence larry laurie; leonard len lenny; margaret madge
maggie meg peg peggy; martha patty; mary molly polly; matilda tilly; matthew matt; michael mick
mickey mike; nathaniel nat nate; nicholas nick; oliver ollie; pamela pam; patricia trish; patrick
paddy; peter pete; philip phil pip; raymond ray; rebecca becky; richard dick rich rick ricky; robert
bob bobby rob robbie; ronald ron ronnie; samuel sam sammy; sarah sally; stanley stan; stephen steve;
susan sue susie; theodore ted teddy theo; thomas tom tommy; timothy tim; victoria vicky; vincent
vince; virginia ginny; walter wally walt; william bill billy will willie willy; zachary zach
"""
FORMAL_NAMES = {
    familiar: formal for formal, *forms in map(str.split, _FORMS.split(";")) for familiar in forms
}
